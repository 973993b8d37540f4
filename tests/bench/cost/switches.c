// SPDX-License-Identifier: GPL-2.0-only
/* The cost of a switch between tasks that yield to each other. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenario.h"

#define CGROUPS		"/sys/fs/cgroup"
#define STACK_SIZE	(128 * 1024UL)

enum partner {
	UNCOUNTED,
	WITH_SAME_EVENTS,
	WITH_OTHER_EVENTS,
};

static void *yield_forever(void *unused)
{
	while (!sched_yield())
		;
	err(EXIT_FAILURE, "sched_yield");
}

/* It runs at the caller's next yield. */
static pid_t fork_partner(const struct tool *tool, enum partner partner)
{
	bool *is_ready = allocate_shared(sizeof(*is_ready));
	pid_t child = (pid_t)check(fork(), "fork");

	if (!child) {
		if (partner != UNCOUNTED)
			start_new(tool, (struct request){
				partner == WITH_SAME_EVENTS ? EVENTS_USUAL : EVENTS_OTHER
			});
		__atomic_store_n(is_ready, true, __ATOMIC_RELEASE);
		yield_forever(NULL);
	}
	for (int i = 0; !__atomic_load_n(is_ready, __ATOMIC_ACQUIRE); i++) {
		if (i == 10000)
			errx(EXIT_FAILURE, "the partner has failed");
		sleep_ms(1);
	}
	return child;
}

static void take_turns(const struct tool *tool, struct laps *laps, void *events,
		       unsigned int nr_tasks, unsigned int nr_laps)
{
	uint64_t before;

	sched_yield();
	for_laps(laps, nr_laps)
		sched_yield();
	laps->operations = nr_tasks;
	if (!events)
		return;

	before = read_group(tool, events);
	for (int i = 0; i < 4; i++) {
		spin(PROOF_TURNS);
		sched_yield();
	}
	laps->count = read_group(tool, events) - before;
}

static void play_with(pid_t partner, const struct tool *tool, struct laps *laps, void *events)
{
	take_turns(tool, laps, events, 2, MOST_LAPS);
	kill(partner, SIGKILL);
}

static void switch_apart(const struct tool *tool, struct laps *laps, unsigned int partner)
{
	pid_t child;

	take_a_cpu();
	child = fork_partner(tool, partner);
	play_with(child, tool, laps, start_new(tool, (struct request){}));
}

static void switch_inherited(const struct tool *tool, struct laps *laps, unsigned int by_thread)
{
	void *events = start_new(tool, (struct request){ .inherit = true, .by_thread = by_thread });

	take_a_cpu();
	play_with(fork_partner(tool, UNCOUNTED), tool, laps, events);
}

static void switch_unmonitored(const struct tool *tool, struct laps *laps, unsigned int others_are)
{
	if (others_are) {
		start_bystander(tool);
	} else {
		tool->close(start_new(tool, (struct request){}));
		sleep_ms(SETTLE_MS);
	}
	take_a_cpu();
	play_with(fork_partner(tool, UNCOUNTED), tool, laps, NULL);
}

static int64_t slab_bytes(void)
{
	FILE *file = fopen("/proc/meminfo", "re");
	char line[128];
	int64_t kib = -1;

	check(file ? 0 : -1, "/proc/meminfo");
	while (fgets(line, sizeof(line), file)) {
		if (!strncmp(line, "Slab:", strlen("Slab:")))
			kib = strtoll(line + strlen("Slab:"), NULL, 10);
	}
	fclose(file);
	return kib * 1024;
}

static void switch_threads_of(const struct tool *tool, struct laps *laps, unsigned int nr,
			      bool by_thread)
{
	int64_t before = slab_bytes();
	void *events = start_new(tool, (struct request){ .inherit = true, .by_thread = by_thread });
	pthread_attr_t attributes;
	pthread_t thread;

	take_a_cpu();
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	pthread_attr_setguardsize(&attributes, 0);
	for (unsigned int i = 1; i < nr; i++) {
		errno = pthread_create(&thread, &attributes, yield_forever, NULL);
		check(errno ? -1 : 0, "pthread_create");
	}
	laps->bytes = slab_bytes() - before;
	take_turns(tool, laps, events, nr, 5);
}

static void switch_threads(const struct tool *tool, struct laps *laps, unsigned int nr)
{
	switch_threads_of(tool, laps, nr, false);
}

static void switch_threads_with_rows(const struct tool *tool, struct laps *laps, unsigned int nr)
{
	switch_threads_of(tool, laps, nr, true);
}

/* The path lasts until the next call. */
static const char *cgroup_path(unsigned int index, const char *file)
{
	static char path[64];

	snprintf(path, sizeof(path), CGROUPS "/pmuctl-bench-%u%s", index, file);
	return path;
}

/* The caller's cgroup is counted, and its partner's is not. */
static void switch_cgroups(const struct tool *tool, struct laps *laps, unsigned int nr)
{
	void *events = NULL;
	pid_t partner;

	take_a_cpu();
	partner = fork_partner(tool, UNCOUNTED);
	for (unsigned int i = nr; i--;) {
		const char *path = cgroup_path(i, "");

		check(mkdir(path, 0755) && errno != EEXIST ? -1 : 0, path);
		events = start_new(tool, (struct request){ .nr_cpus = 1, .cgroup = path });
	}
	write_file(cgroup_path(0, "/cgroup.procs"), "0");
	play_with(partner, tool, laps, events);
	write_file(CGROUPS "/cgroup.procs", "0");
	for (unsigned int i = 0; i < nr; i++)
		rmdir(cgroup_path(i, ""));
}

const struct scenario switch_scenarios[] = {
	{ "switch-own", switch_apart, WITH_SAME_EVENTS, WITH_BOTH },
	{ "switch-differing", switch_apart, WITH_OTHER_EVENTS, WITH_PERF },
	{ "switch-other", switch_apart, UNCOUNTED, WITH_BOTH },
	{ "switch-inherited", switch_inherited, false, WITH_PERF },
	{ "switch-by-thread", switch_inherited, true, WITH_PERF },
	{ "switch-unmonitored", switch_unmonitored, true, WITH_BOTH },
	{ "switch-unused", switch_unmonitored, false },
	{ "threads-100", switch_threads, 100 },
	{ "threads-10000", switch_threads, 10000 },
	{ "rows-10000", switch_threads_with_rows, 10000 },
	{ "cgroups-1", switch_cgroups, 1 },
	{ "cgroups-500", switch_cgroups, 500 },
	{}
};
