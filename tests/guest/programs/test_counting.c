// SPDX-License-Identifier: GPL-2.0-only
/* Counting through the library. It needs icount and one CPU. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "support.h"

#define TURNS		1000000ULL
#define WORK		(TURNS * TURN)
/* The user-mode instructions around a spin: calls, and a thread's or child's life. */
#define OVERHEAD	20000
#ifdef __aarch64__
/* Of "loop 1000": to begin, for each digit, for their end, and to exit. */
#define LOOP_OVERHEAD	(3 + 4 * 5 + 2 + 2)
#else
#define LOOP_OVERHEAD	(2 + 4 * 7 + 4 + 2)
#endif

static const struct pmuctl_event instructions = USER_INSTRUCTIONS;

/* Inlined, it would count the instructions that load its argument. */
static __attribute__((noinline)) uint64_t count_region(struct pmuctl_monitor *monitor,
						       uint64_t turns)
{
	pmuctl_reset(monitor);
	pmuctl_start(monitor);
	spin(turns);
	pmuctl_stop(monitor);
	spin(TURNS);
	return value_of(monitor, 0).count;
}

static void a_region_counts_exactly(void **state)
{
	struct pmuctl_monitor *monitor = watch_self(config_for(&instructions, 1), 0);
	uint64_t base;

	pmuctl_stop(monitor);
	count_region(monitor, 1);	/* takes the page faults */
	base = count_region(monitor, 1);
	assert_int_equal(count_region(monitor, 1 + TURNS), base + WORK);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
}

static void a_running_monitor_can_be_read_and_reset(void **state)
{
	struct pmuctl_monitor *monitor = watch_self(config_for(&instructions, 1), 0);
	struct pmuctl_value value;

	spin(TURNS);
	assert_in_range(value_of(monitor, 0).count, WORK, WORK + OVERHEAD);
	pmuctl_reset(monitor);
	pmuctl_start(monitor);
	spin(2 * TURNS);
	value = value_of(monitor, 0);
	assert_in_range(value.count, 2 * WORK, 2 * WORK + OVERHEAD);
	assert_near(value.time_enabled, 2 * WORK, WORK / 50);
	assert_int_equal(value.time_running, value.time_enabled);
}

static void what_never_ran_has_no_count(void **state)
{
	struct pmuctl_config config = config_for(&instructions, 1);
	struct pmuctl_monitor *monitor = configure(&config);

	attach(monitor, 0, 0);
	spin(TURNS);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_NEVER_SCHEDULED);
}

static void *spin_thread(void *gate)
{
	if (gate)
		pthread_barrier_wait(gate);
	spin(TURNS);
	return NULL;
}

/* One thread is there before the attach; a thread and a process come after. */
static uint64_t count_family(uint32_t flags)
{
	struct pmuctl_monitor *monitor;
	pthread_barrier_t gate;
	pthread_t early, late;

	pthread_barrier_init(&gate, NULL, 2);
	pthread_create(&early, NULL, spin_thread, &gate);
	monitor = watch_self(config_for(&instructions, 1), flags);
	pthread_barrier_wait(&gate);
	pthread_create(&late, NULL, spin_thread, NULL);
	release_and_reap(fork_spinner(10 * TURNS));
	pthread_join(early, NULL);
	pthread_join(late, NULL);
	return value_of(monitor, 0).count;
}

static void flags_choose_threads_and_children(void **state)
{
	static const struct {
		uint32_t flags;
		uint64_t work;
	} cases[] = {
		{ 0, 0 },
		{ PMUCTL_TASK_PROCESS, 2 * WORK },
		{ PMUCTL_TASK_INHERIT, 11 * WORK },
		{ PMUCTL_TASK_PROCESS | PMUCTL_TASK_INHERIT, 12 * WORK },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_in_range(count_family(cases[i].flags), cases[i].work,
				cases[i].work + OVERHEAD);
}

static void on_exec_leaves_out_what_comes_before(void **state)
{
	struct pmuctl_config config = config_for(&instructions, 1);
	struct pmuctl_monitor *monitor = configure(&config);
	pid_t child = fork();

	if (!child) {
		raise(SIGSTOP);
		spin(TURNS);
		execlp("loop", "loop", "1000", NULL);
		_exit(1);
	}
	waitpid(child, NULL, WUNTRACED);
	attach(monitor, child, PMUCTL_TASK_ON_EXEC);
	pmuctl_start(monitor);
	release_and_reap(child);
	assert_near(value_of(monitor, 0).count, 1000 * TURN + LOOP_OVERHEAD, 2);
}

static void a_task_named_twice_counts_once(void **state)
{
	struct pmuctl_monitor *monitor = watch_self(config_for(&instructions, 1), 0);

	attach(monitor, getpid(), PMUCTL_TASK_PROCESS);
	spin(TURNS);
	assert_in_range(value_of(monitor, 0).count, WORK, WORK + OVERHEAD);
}

static void monitors_share_the_counters(void **state)
{
	struct pmuctl_config config = config_for(&instructions, 1);
	pid_t child = fork_spinner(3 * TURNS);
	struct pmuctl_monitor *own = watch_self(config, 0), *again = watch_self(config, 0);
	struct pmuctl_monitor *theirs = configure(&config);

	attach(theirs, child, 0);
	pmuctl_start(theirs);
	kill(child, SIGCONT);
	spin(2 * TURNS);
	release_and_reap(child);
	assert_in_range(value_of(own, 0).count, 2 * WORK, 2 * WORK + OVERHEAD);
	assert_in_range(value_of(again, 0).count, 2 * WORK, 2 * WORK + OVERHEAD);
	assert_in_range(value_of(theirs, 0).count, 3 * WORK, 3 * WORK + OVERHEAD);
}

static void a_group_waits_whole_and_says_for_how_long(void **state)
{
	struct pmuctl_event hog[16] = {}, group[] = {
		instructions, instructions, SOFTWARE(TASK_CLOCK),
	};
	/* All but one of the counters that can count instructions. */
	struct pmuctl_config config = config_for(hog, room() - 1);
	struct pmuctl_monitor *first, *second;
	struct pmuctl_value value;

	for (size_t i = 0; i < ARRAY_SIZE(hog); i++)
		hog[i] = instructions;
	group[1].flags |= PMUCTL_EVENT_GROUPED;
	group[2].flags |= PMUCTL_EVENT_GROUPED;
	config.target = PMUCTL_TARGET_CPUS;
	first = configure(&config);
	pmuctl_start(first);
	second = watch_self(config_for(group, ARRAY_SIZE(group)), 0);

	spin(3 * TURNS);
	for (uint32_t i = 0; i < ARRAY_SIZE(group); i++)
		assert_int_equal(value_of(second, i).state, PMUCTL_STATE_NEVER_SCHEDULED);
	pmuctl_stop(first);
	spin(TURNS);
	pmuctl_stop(second);

	value = value_of(second, 0);
	assert_int_equal(value.state, PMUCTL_STATE_SCALED);
	assert_in_range(value.count, WORK, WORK + OVERHEAD);
	assert_near(1000 * value.time_running / value.time_enabled, 250, 5);
	assert_int_equal(value_of(second, 1).count, value.count);
	assert_near(value_of(second, 2).count, WORK, WORK / 50);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_region_counts_exactly),
		TEST(a_running_monitor_can_be_read_and_reset),
		TEST(what_never_ran_has_no_count),
		TEST(flags_choose_threads_and_children),
		TEST(on_exec_leaves_out_what_comes_before),
		TEST(a_task_named_twice_counts_once),
		TEST(monitors_share_the_counters),
		TEST(a_group_waits_whole_and_says_for_how_long),
	};

	return RUN_TESTS(tests);
}
