// SPDX-License-Identifier: GPL-2.0-only
/* Memory runs out while a task that is followed has children. */
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "faults/checks.h"

/* More than a monitor has spares for. */
#define NR_BIRTHS	48
#define CHILD_STATUS	42
#define REFILL_US	500000

/* With PREEMPT_RT the hook cannot allocate, and a birth has a worker make more spares. */
static bool has_only_spares(void)
{
	struct utsname system;

	return !uname(&system) && strstr(system.version, "PREEMPT_RT");
}

static void bear_process(void)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(CHILD_STATUS);
	assert_return_code(child, errno);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, W_EXITCODE(CHILD_STATUS, 0));
}

static void *answer(void *question)
{
	return question;
}

static void bear_thread(void)
{
	pthread_t thread;
	void *result = NULL;

	assert_int_equal(pthread_create(&thread, NULL, answer, &result), 0);
	assert_int_equal(pthread_join(thread, &result), 0);
	assert_ptr_equal(result, &result);
}

static struct pmuctl_monitor *watch(uint32_t config_flags, uint32_t task_flags)
{
	const struct pmuctl_event cycles = USER_CYCLES;
	struct pmuctl_config config = config_for(&cycles, 1);

	config.flags = config_flags;
	return watch_self(config, task_flags);
}

static int nr_children(struct pmuctl_monitor *monitor)
{
	return pmuctl_read_tasks(monitor, NULL, 0, sizeof(struct pmuctl_task_info)) - 1;
}

/* The rows show just when the first child is missed. A monitor without has as many spares. */
static void bear_without_memory(void (*bear)(void), uint32_t flags)
{
	struct pmuctl_monitor *rows = watch(PMUCTL_CONFIG_BY_TASK, flags);
	struct pmuctl_monitor *total = watch(0, flags), *parent = watch(0, 0);
	int nr_followed;

	run_out_of_memory(UINT_MAX);
	for (int born = 1; born <= NR_BIRTHS; born++) {
		uint32_t state;

		bear();
		state = nr_children(rows) == born ? PMUCTL_STATE_EXACT : PMUCTL_STATE_INCOMPLETE;
		assert_int_equal(value_of(rows, 0).state, state);
		assert_int_equal(value_of(total, 0).state, state);
	}
	assert_true(disarm());
	nr_followed = nr_children(rows);
	assert_in_range(nr_followed, 1, NR_BIRTHS - 1);
	assert_int_equal(value_of(parent, 0).state, PMUCTL_STATE_EXACT);
	printf("# %d of %d were followed with no memory\n", nr_followed, NR_BIRTHS);

	if (has_only_spares()) {
		bear();
		usleep(REFILL_US);
		nr_followed = nr_children(rows);
	}
	/* The next is followed again, but that does not make up for those. */
	bear();
	assert_int_equal(nr_children(rows), nr_followed + 1);
	assert_int_equal(value_of(rows, 0).state, PMUCTL_STATE_INCOMPLETE);
	assert_int_equal(value_of(total, 0).state, PMUCTL_STATE_INCOMPLETE);
}

static void a_fork_goes_ahead_and_the_values_are_incomplete(void **state)
{
	bear_without_memory(bear_process, PMUCTL_TASK_INHERIT);
}

static void a_thread_is_born_and_the_values_are_incomplete(void **state)
{
	bear_without_memory(bear_thread, PMUCTL_TASK_PROCESS);
}

static void a_shortage_that_passes_loses_no_child(void **state)
{
	struct pmuctl_monitor *rows = watch(PMUCTL_CONFIG_BY_TASK, PMUCTL_TASK_PROCESS);

	run_out_of_memory(1);
	for (int born = 0; born < NR_BIRTHS; born++) {
		bear_thread();
		if (has_only_spares())
			usleep(REFILL_US / 10);
	}
	assert_true(disarm());
	assert_int_equal(nr_children(rows), NR_BIRTHS);
	assert_int_equal(value_of(rows, 0).state, PMUCTL_STATE_EXACT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAULT_TEST(a_fork_goes_ahead_and_the_values_are_incomplete),
		FAULT_TEST(a_thread_is_born_and_the_values_are_incomplete),
		FAULT_TEST(a_shortage_that_passes_loses_no_child),
	};

	return RUN_FAULT_TESTS(tests);
}
