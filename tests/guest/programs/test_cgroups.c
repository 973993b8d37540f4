// SPDX-License-Identifier: GPL-2.0-only
/* A task that changes its cgroup while it runs. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "support.h"

#define FROM		"/sys/fs/cgroup/moved-from"
#define TO		"/sys/fs/cgroup/moved-to"
#define LAP_TURNS	2000
#define LAP		((uint64_t)LAP_TURNS * TURN)	/* instructions */
#define NR_LAPS		1000				/* at least, in each cgroup */

struct race {
	uint64_t laps;
	uint64_t last_lap;
};

static void put_in(const char *procs, pid_t pid)
{
	FILE *file = fopen(procs, "w");

	assert_non_null(file);
	fprintf(file, "%d\n", pid);
	assert_int_equal(fclose(file), 0);
}

static uint64_t laps_of(const struct race *race)
{
	return __atomic_load_n(&race->laps, __ATOMIC_RELAXED);
}

/* It makes no system call, so with a CPU of its own no switch follows the move. */
static _Noreturn void run(struct race *race)
{
	pin_to((int)sysconf(_SC_NPROCESSORS_ONLN) - 1);
	put_in(FROM "/cgroup.procs", 0);
	while (laps_of(race) < __atomic_load_n(&race->last_lap, __ATOMIC_RELAXED)) {
		spin(LAP_TURNS);
		__atomic_store_n(&race->laps, race->laps + 1, __ATOMIC_RELAXED);
	}
	_exit(0);
}

static struct pmuctl_event instructions_in(const char *path)
{
	struct pmuctl_event event = USER_INSTRUCTIONS;

	mkdir(path, 0755);
	event.flags |= PMUCTL_EVENT_CGROUP;
	event.cgroup_fd = open(path, O_RDONLY | O_DIRECTORY);
	return event;
}

static void a_task_that_is_moved_counts_in_its_new_cgroup(void **state)
{
	const struct pmuctl_event events[] = { instructions_in(FROM), instructions_in(TO) };
	struct pmuctl_config config = config_for(events, ARRAY_SIZE(events));
	struct race *race = mmap(NULL, sizeof(*race), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	uint64_t before, after, total, from, to;
	struct pmuctl_monitor *monitor;
	pid_t child;

	config.target = PMUCTL_TARGET_CPUS;
	monitor = configure(&config);
	assert_int_equal(pmuctl_start(monitor), 0);
	pin_to(0);
	race->last_lap = UINT64_MAX;
	child = fork();
	if (!child)
		run(race);

	while ((before = laps_of(race)) < NR_LAPS)
		usleep(1000);
	put_in(TO "/cgroup.procs", child);
	after = laps_of(race) + 1;
	__atomic_store_n(&race->last_lap, after + NR_LAPS, __ATOMIC_RELAXED);
	assert_int_equal(waitpid(child, NULL, 0), child);

	total = LAP * laps_of(race);
	from = value_of(monitor, 0).count;
	to = value_of(monitor, 1).count;
	printf("# moved between %lu and %lu of %lu instructions; counted %lu, then %lu\n",
	       LAP * before, LAP * after, total, from, to);
	assert_in_range(from, LAP * before, LAP * (after + after / 200));
	assert_near(from + to, total, total / 200);
	assert_int_equal(rmdir(FROM) | rmdir(TO), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_task_that_is_moved_counts_in_its_new_cgroup),
	};

	return RUN_TESTS(tests);
}
