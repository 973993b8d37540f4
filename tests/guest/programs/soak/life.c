// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "actor.h"
#include "life.h"
#include "roles.h"

#define SETUID_PROGRAM	"./secret"

static _Noreturn void run_a_program(void)
{
	bool gains_rights = !is_root() && one_in(2);

	tally(gains_rights ? OP_SETUID_EXEC : OP_EXEC, true);
	execlp(gains_rights ? SETUID_PROGRAM : "loop", "loop", "10000", NULL);
	fail("exec: %m");
}

static void have_a_child(void)
{
	bool execs = one_in(2);
	pid_t child = fork();
	int status;

	if (!child) {
		if (execs)
			run_a_program();
		spin(below(10000));
		_exit(0);
	}
	check(tally(OP_FORK, child > 0), "fork: %m");
	check(waitpid(child, &status, 0) == child && !status, "a child ended with %#x", status);
}

static void *live_briefly(void *unused)
{
	spin(1000);
	return NULL;
}

static void have_a_thread(void)
{
	pthread_t thread;
	int err = pthread_create(&thread, NULL, live_briefly, NULL);

	check(tally(OP_THREAD, !err), "pthread_create gave %d; its last call: %m", err);
	pthread_join(thread, NULL);
}

static void change_name(void)
{
	char name[16];

	snprintf(name, sizeof(name), "soak%.*s", (int)below(12), "-0123456789");
	tally(OP_RENAME, !prctl(PR_SET_NAME, name));
}

static void map_code(void)
{
	int file = one_in(2) ? open("/proc/self/exe", O_RDONLY | O_CLOEXEC) : -1;
	void *code = mmap(NULL, 1, PROT_READ | (one_in(4) ? 0 : PROT_EXEC),
			  MAP_PRIVATE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);

	if (tally(OP_MAP_CODE, code != MAP_FAILED))
		munmap(code, 1);
	if (file >= 0)
		close(file);
}

static void migrate(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(below(board->nr_cpus), &cpus);
	tally(OP_MIGRATE, !sched_setaffinity(0, sizeof(cpus), &cpus));
	for (unsigned int cpu = 0; cpu < board->nr_cpus; cpu++)
		CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void work(void)
{
	spin(below(100000));
}

void live_a_little(void)
{
	static const struct choice choices[] = {
		CHOICE(2, have_a_child), CHOICE(2, have_a_thread), CHOICE(4, change_name),
		CHOICE(4, map_code), CHOICE(4, migrate), CHOICE(4, work),
	};

	CHOOSE(choices)->act();
}

void end_life(void)
{
	if (one_in(3))
		run_a_program();
	tally(OP_EXIT, true);
	_exit(0);
}

void target_step(void)
{
	for (unsigned int i = 1 + below(3); i; i--)
		live_a_little();
	if (one_in(3))
		tally(OP_DUMPABLE, !prctl(PR_SET_DUMPABLE, !one_in(4)));
	if (one_in(30))
		end_life();
}

void killer_step(void)
{
	pid_t victim = any_mortal()->pid;

	if (victim)
		tally(OP_KILL, !kill(victim, SIGKILL));
}
