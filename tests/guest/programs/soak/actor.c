// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "actor.h"

/* Or each wait inside a hotplug or a suspend would end behind a dozen busy threads. */
#define MORTALS_NICENESS 10

struct board *board;
__thread struct thread *self;

void *share(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED) {
		perror("soak: mmap");
		_exit(1);
	}
	return memory;
}

void fail(const char *format, ...)
{
	char message[256];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	if (self)
		dprintf(STDERR_FILENO, "soak: seed %lu: %s, in %s: %s\n", board->seed,
			self->actor->role->name, self->doing ?: "a pause", message);
	else
		dprintf(STDERR_FILENO, "soak: seed %lu: %s\n", board->seed, message);
	board->failed = true;
	_exit(1);
}

const struct choice *choose(const struct choice *choices, size_t nr)
{
	unsigned int sum = choices[0].weight, lot;

	for (size_t i = 1; i < nr; i++)
		sum += choices[i].weight;
	for (lot = below(sum); lot >= choices->weight; choices++)
		lot -= choices->weight;
	self->doing = choices->name;
	return choices;
}

uint64_t board_clock(void)
{
	return tally_total() + board->idle_time;
}

void pause_for(unsigned int mean)
{
	const char *doing = atomic_exchange(&self->doing, NULL);

	self->due = board_clock() + 1 + below(2ULL * mean);
	while (sem_wait(&self->turn))
		check(errno == EINTR, "sem_wait: %m");
	self->nr_steps++;
	self->doing = doing;
}

void end_pauses(uint64_t until)
{
	for (unsigned int i = 0; i < board->nr_actors; i++) {
		for (unsigned int n = 0; n < MOST_THREADS; n++) {
			struct thread *thread = &board->actors[i].threads[n];
			uint64_t due = thread->due;

			if (due && due <= until && atomic_exchange(&thread->due, 0))
				sem_post(&thread->turn);
		}
	}
}

static void *play(void *thread)
{
	const struct role *role;

	self = thread;
	self->tid = gettid();
	role = self->actor->role;
	random_begin(board->seed, self->stream);
	while (!board->ending) {
		self->nr_steps++;
		self->doing = "its step";
		role->step();
		if (role->pause)
			pause_for(role->pause);
	}
	return NULL;
}

/* It stays in root's group, which may open the device however often that is made anew. */
static _Noreturn void live(struct actor *actor)
{
	const struct role *role = actor->role;
	pthread_t thread;

	if (role->is_mortal)
		setpriority(PRIO_PROCESS, 0, MORTALS_NICENESS);
	check(!setuid(role->user) && !prctl(PR_SET_DUMPABLE, 1), "setuid: %m");
	for (unsigned int i = 1; i < role->nr_threads; i++)
		check(!pthread_create(&thread, NULL, play, &actor->threads[i]), "no new thread");
	play(&actor->threads[0]);
	_exit(0);
}

void actor_spawn(struct actor *actor)
{
	uint64_t life = (uint64_t)actor->nr_lives++ * MOST_ACTORS + (actor - board->actors);
	pid_t pid;

	for (unsigned int i = 0; i < MOST_THREADS; i++) {
		actor->threads[i] = (struct thread){ .actor = actor, life * MOST_THREADS + i };
		sem_init(&actor->threads[i].turn, true, 0);
	}
	pid = fork();
	check(pid >= 0, "fork: %m");
	if (!pid)
		live(actor);
	actor->pid = pid;
}

struct actor *any_mortal(void)
{
	struct actor *actor;

	do {
		actor = &board->actors[below(board->nr_actors)];
	} while (!actor->role->is_mortal);
	return actor;
}

bool is_root(void)
{
	return !self->actor->role->user;
}

long outcome(long result)
{
	return result < 0 ? -errno : result;
}

int write_text(const char *path, const char *text)
{
	int file = open(path, O_WRONLY | O_CLOEXEC);
	long result;

	if (file < 0)
		return -errno;
	result = outcome(write(file, text, strlen(text)));
	close(file);
	return result < 0 ? (int)result : 0;
}

void spin(unsigned int turns)
{
	while (turns--)
		__asm__ volatile(".rept 30; nop; .endr");
}
