// SPDX-License-Identifier: GPL-2.0-only
/* Monitors that come and go while their tasks do. The debug kernel is the judge too. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "support.h"

#define NR_ROUNDS	150
#define NR_CHURNERS	2
#define CGROUP		"/sys/fs/cgroup/races"

static void *live_briefly(void *unused)
{
	spin(1000);
	sched_yield();
	return NULL;
}

static _Noreturn void churn(void)
{
	for (bool inside = true;; inside = !inside) {
		pthread_t thread;

		pthread_create(&thread, NULL, live_briefly, NULL);
		write_file(inside ? CGROUP "/cgroup.procs" : CGROUP "/../cgroup.procs", "0");
		if (!fork()) {
			execlp("loop", "loop", "1000", NULL);
			_exit(1);
		}
		pthread_join(thread, NULL);
		wait(NULL);
	}
}

static void vary(struct pmuctl_event *events, uint32_t nr, int cgroup, unsigned int *seed)
{
	for (uint32_t i = 0; i < nr; i++) {
		if (!(events[i].flags & PMUCTL_EVENT_GROUPED)) {
			events[i].flags |= rand_r(seed) % 6 ? 0 : PMUCTL_EVENT_PINNED;
			events[i].flags |= rand_r(seed) % 12 ? 0 : PMUCTL_EVENT_EXCLUSIVE;
		}
		events[i].flags |= cgroup ? PMUCTL_EVENT_CGROUP : 0;
		events[i].cgroup_fd = cgroup;
	}
}

static struct pmuctl_monitor *open_random(unsigned int *seed, const pid_t *churners, int cgroup)
{
	struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, .period = 200000),
		SOFTWARE(CPU_CLOCK, .period = 1000000),
		SOFTWARE(PAGE_FAULTS, .flags = PMUCTL_EVENT_GROUPED),
		HARDWARE(CPU_CYCLES), HARDWARE(CPU_CYCLES), HARDWARE(CPU_CYCLES),
	};
	struct pmuctl_config config = config_for(events, 1 + rand_r(seed) % ARRAY_SIZE(events));
	struct pmuctl_monitor *monitor;

	config.ring_pages = 1;
	config.flags = rand_r(seed) % 2 ? PMUCTL_CONFIG_SIDEBAND : 0;
	config.sample_fields = PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID;
	config.target = rand_r(seed) % 2 ? PMUCTL_TARGET_TASKS : PMUCTL_TARGET_CPUS;
	vary(events, config.nr_events,
	     config.target == PMUCTL_TARGET_CPUS && rand_r(seed) % 2 ? cgroup : 0, seed);
	monitor = configure(&config);
	pmuctl_start(monitor);
	for (int i = 0; config.target == PMUCTL_TARGET_TASKS && i < NR_CHURNERS; i++)
		attach(monitor, churners[i], rand_r(seed) % (2 * PMUCTL_TASK_ON_EXEC));
	return monitor;
}

static void prod(struct pmuctl_monitor *monitor, unsigned int *seed)
{
	struct pmuctl_value before = value_of(monitor, 0), after;

	(rand_r(seed) % 3 ? pmuctl_start : pmuctl_stop)(monitor);
	usleep(rand_r(seed) % 3000);
	after = value_of(monitor, 0);
	if (after.count < before.count || has_leapt(&after) != has_leapt(&before))
		printf("# a count went from %#llx to %#llx\n", before.count, after.count);
	assert_false(has_gone_back(&before, &after));
	assert_true(after.time_running >= before.time_running);
	assert_true(after.time_running <= after.time_enabled);
	assert_int_not_equal(after.state, PMUCTL_STATE_INCOMPLETE);
}

static void counts_never_go_back_amid_forks_and_closes(void **state)
{
	struct pmuctl_monitor *monitors[3] = {};
	pid_t churners[NR_CHURNERS];
	unsigned int seed = SEED;
	int cgroup;

	assert_return_code(mkdir(CGROUP, 0700), errno);
	cgroup = open(CGROUP, O_RDONLY);
	for (int i = 0; i < NR_CHURNERS; i++) {
		churners[i] = fork();
		if (!churners[i])
			churn();
	}
	for (int round = 0; round < NR_ROUNDS; round++) {
		size_t victim = rand_r(&seed) % ARRAY_SIZE(monitors);

		close_monitor(monitors[victim]);
		monitors[victim] = open_random(&seed, churners, cgroup);
		for (size_t i = 0; i < ARRAY_SIZE(monitors); i++) {
			if (monitors[i])
				prod(monitors[i], &seed);
		}
	}
	for (int i = 0; i < NR_CHURNERS; i++) {
		kill(churners[i], SIGKILL);
		waitpid(churners[i], NULL, 0);
	}
	/* The monitors outlive it. A churner's last child may still be inside. */
	while (rmdir(CGROUP))
		assert_int_equal(errno, EBUSY);
}

int main(void)
{
	const struct CMUnitTest tests[] = { TEST(counts_never_go_back_amid_forks_and_closes) };

	return RUN_TESTS(tests);
}
