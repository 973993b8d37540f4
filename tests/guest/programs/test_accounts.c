// SPDX-License-Identifier: GPL-2.0-only
/* Rows by task. On arm64 it needs icount. */
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "support.h"

#define NR_CHILDREN	3
#define TURNS		200000ULL	/* a few time slices */

static struct pmuctl_monitor *configure_by_task(const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_config config = config_for(events, nr);

	config.flags = PMUCTL_CONFIG_BY_TASK;
	return configure(&config);
}

static int read_rows(struct pmuctl_monitor *monitor, struct pmuctl_value *values, uint32_t nr)
{
	return pmuctl_read_values(monitor, PMUCTL_ROWS_BY_TASK, values, nr, sizeof(*values));
}

static void tasks_that_share_a_cpu_each_get_exactly_their_own(void **state)
{
	const struct pmuctl_event events[] = { USER_INSTRUCTIONS, SOFTWARE(CONTEXT_SWITCHES) };
	struct pmuctl_monitor *monitor = configure_by_task(events, 2);
	struct pmuctl_value rows[NR_CHILDREN][2];
	uint64_t sums[2] = {};
	pid_t children[NR_CHILDREN];

	for (int i = 0; i < NR_CHILDREN; i++) {
		children[i] = fork_spinner((1 + i) * TURNS);
		attach(monitor, children[i], 0);
	}
	pmuctl_start(monitor);
	for (int i = 0; i < NR_CHILDREN; i++)
		kill(children[i], SIGCONT);
	for (int i = 0; i < NR_CHILDREN; i++)
		release_and_reap(children[i]);

	assert_int_equal(read_rows(monitor, *rows, 2 * NR_CHILDREN - 1), -ENOSPC);
	assert_int_equal(read_rows(monitor, *rows, 2 * NR_CHILDREN), NR_CHILDREN);
	for (int i = 0; i < NR_CHILDREN; i++) {
		assert_int_equal(rows[i][0].row, children[i]);
		assert_int_equal(rows[i][0].state, PMUCTL_STATE_EXACT);
		assert_int_equal(rows[i][0].count - rows[0][0].count, i * TURNS * TURN);
		assert_true(rows[i][1].count > 0);
		sums[0] += rows[i][0].count;
		sums[1] += rows[i][1].count;
	}
	assert_int_equal(sums[0], value_of(monitor, 0).count);
	assert_int_equal(sums[1], value_of(monitor, 1).count);
}

static void *rename_and_spin(void *tid)
{
	*(pid_t *)tid = gettid();
	prctl(PR_SET_NAME, "a \"worker\"");
	spin(TURNS);
	return NULL;
}

static void a_thread_keeps_its_row_and_name_when_it_exits(void **state)
{
	struct pmuctl_monitor *monitor = configure_by_task(&USER_INSTRUCTIONS, 1);
	struct pmuctl_task_info tasks[3] = {};
	struct pmuctl_value rows[2];
	pthread_t thread;
	pid_t tid;

	attach(monitor, 0, PMUCTL_TASK_PROCESS);
	pmuctl_start(monitor);
	assert_int_equal(pthread_create(&thread, NULL, rename_and_spin, &tid), 0);
	pthread_join(thread, NULL);
	usleep(10000);	/* it has yet to finish its exit */

	assert_int_equal(pmuctl_read_tasks(monitor, NULL, 0, 0), 2);
	assert_int_equal(pmuctl_read_tasks(monitor, tasks, 1, sizeof(*tasks)), 2);
	assert_int_equal(tasks[1].tid, 0);
	assert_int_equal(pmuctl_read_tasks(monitor, tasks, 3, sizeof(*tasks)), 2);
	assert_string_equal(tasks[0].name, "test_accounts");
	assert_int_equal(tasks[0].flags, 0);
	assert_string_equal(tasks[1].name, "a \"worker\"");
	assert_int_equal(tasks[1].pid, getpid());
	assert_int_equal(tasks[1].tid, tid);
	assert_int_equal(tasks[1].flags, PMUCTL_TASK_INFO_GONE);
	assert_int_equal(read_rows(monitor, rows, 2), 2);
	assert_near(rows[1].count, TURNS * TURN + 5000, 5000);
}

static void a_running_task_is_read_and_reset(void **state)
{
	struct pmuctl_monitor *monitor = configure_by_task(&USER_INSTRUCTIONS, 1);
	pid_t child = fork_spinner(TURNS);
	struct pmuctl_value rows[2];
	uint8_t cpus = 1;

	attach(monitor, 0, 0);
	attach(monitor, child, 0);
	pmuctl_start(monitor);
	release_and_reap(child);
	spin(TURNS);
	read_rows(monitor, rows, 2);
	assert_near(rows[0].count, TURNS * TURN + 5000, 5000);

	assert_int_equal(pmuctl_reset_cpus(monitor, &cpus, 1), -EINVAL);
	assert_int_equal(pmuctl_reset(monitor), 0);
	spin(1000);
	read_rows(monitor, rows, 2);
	assert_near(rows[0].count, 1000 * TURN + 200, 200);
	assert_int_equal(rows[1].count, 0);
	assert_int_equal(rows[1].state, PMUCTL_STATE_NEVER_SCHEDULED);
}

static void a_task_is_scaled_by_its_own_turns(void **state)
{
	struct pmuctl_value rows[40];
	struct pmuctl_event events[20] = {};
	struct pmuctl_monitor *monitor;
	uint32_t nr = 2 * room();
	pid_t child;

	for (uint32_t i = 0; i < nr; i++)
		events[i] = USER_INSTRUCTIONS;
	monitor = configure_by_task(events, nr);
	child = fork_spinner(4 * TURNS);
	attach(monitor, child, 0);
	pmuctl_start(monitor);
	release_and_reap(child);
	assert_int_equal(read_rows(monitor, rows, nr), 1);
	for (uint32_t i = 0; i < nr; i++) {
		assert_int_equal(rows[i].state, PMUCTL_STATE_SCALED);
		assert_near(rows[i].estimate, 4 * TURNS * TURN, 4 * TURNS * TURN / 50);
	}
}

static void rows_by_task_must_be_asked_for(void **state)
{
	struct pmuctl_config config = config_for(&USER_INSTRUCTIONS, 1);
	struct pmuctl_monitor *monitor = watch_self(config, 0);
	struct pmuctl_value value;

	assert_int_equal(read_rows(monitor, &value, 1), -EINVAL);
	assert_int_equal(pmuctl_read_tasks(monitor, NULL, 0, 0), -EINVAL);
	config.flags = PMUCTL_CONFIG_BY_TASK;
	config.target = PMUCTL_TARGET_CPUS;
	assert_int_equal(pmuctl_configure(open_monitor(), &config), -EINVAL);
	assert_int_equal(config.refusal.reason, PMUCTL_REASON_NOT_FOR_TASKS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(tasks_that_share_a_cpu_each_get_exactly_their_own),
		TEST(a_thread_keeps_its_row_and_name_when_it_exits),
		TEST(a_running_task_is_read_and_reset),
		TEST(a_task_is_scaled_by_its_own_turns),
		TEST(rows_by_task_must_be_asked_for),
	};

	return RUN_TESTS(tests);
}
