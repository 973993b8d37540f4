// SPDX-License-Identifier: GPL-2.0-only
/* A suspend to RAM, in which the emulated x86 PMU loses every register. */
#include <fcntl.h>

#include "support.h"

#define TURNS		100000ULL
#define NR_EVENTS	4

static int nr_cpus(void)
{
	return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static void spin_on_each_cpu(uint64_t turns)
{
	for (int cpu = nr_cpus(); cpu--;) {
		pin_to(cpu);
		spin(turns);
	}
}

/* It runs the same instructions in user mode whether or not it sleeps. */
static __attribute__((noinline)) void run(struct pmuctl_monitor *monitor, bool sleeps,
					  uint64_t turns)
{
	int file = open(sleeps ? "/sys/power/state" : "/dev/null", O_WRONLY);
	ssize_t written;

	pmuctl_reset(monitor);
	pmuctl_start(monitor);
	spin_on_each_cpu(turns);
	written = write(file, "mem", 3);
	spin_on_each_cpu(turns);
	pmuctl_stop(monitor);
	assert_int_equal(written, 3);
	close(file);
}

static uint64_t instructions_in(uint64_t turns)
{
	return 2 * turns * TURN * nr_cpus();
}

static struct pmuctl_monitor *count_instructions(enum pmuctl_target target)
{
	const struct pmuctl_event events[NR_EVENTS] = {
		USER_INSTRUCTIONS, USER_INSTRUCTIONS, USER_INSTRUCTIONS, USER_INSTRUCTIONS,
	};
	struct pmuctl_config config = config_for(events, NR_EVENTS);

	config.target = target;
	return target == PMUCTL_TARGET_TASKS ? watch_self(config, 0) : configure(&config);
}

static void expect_counts(struct pmuctl_monitor *monitor, uint64_t least, uint64_t most)
{
	for (uint32_t i = 0; i < NR_EVENTS; i++) {
		assert_int_equal(value_of(monitor, i).state, PMUCTL_STATE_EXACT);
		assert_in_range(value_of(monitor, i).count, least, most);
	}
}

static void the_task_that_suspends_is_counted_exactly(void **state)
{
	struct pmuctl_monitor *monitor = count_instructions(PMUCTL_TARGET_TASKS);
	uint64_t wanted;

	run(monitor, false, 1);		/* takes the page faults */
	run(monitor, false, 1);
	wanted = value_of(monitor, 0).count + instructions_in(TURNS);
	for (int i = 0; i < 2; i++) {
		run(monitor, true, 1 + TURNS);
		expect_counts(monitor, wanted, wanted);
	}
}

/* The guest's other tasks add a little. */
static void whole_cpus_are_counted_across_it(void **state)
{
	struct pmuctl_monitor *monitor = count_instructions(PMUCTL_TARGET_CPUS);

	run(monitor, true, TURNS);
	expect_counts(monitor, instructions_in(TURNS), instructions_in(TURNS + TURNS / 100));
}

/* Each CPU runs for 10.75 periods before it and after it, so none may begin anew. */
static void sampling_goes_on_in_the_same_period(void **state)
{
	struct pmuctl_event event = HARDWARE(CPU_CYCLES, .period = TURNS * TURN,
					     .flags = PMUCTL_EVENT_NO_KERNEL);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor;
	struct pmuctl_ledger ledger;

	config.ring_pages = 1;
	monitor = watch_self(config, 0);
	run(monitor, true, 10 * TURNS + TURNS * 3 / 4);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
	assert_int_equal(pmuctl_read_ledgers(monitor, &ledger, 1, sizeof(ledger)), 1);
	assert_int_equal(ledger.nr_written, 21 * nr_cpus());
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(the_task_that_suspends_is_counted_exactly),
		TEST(whole_cpus_are_counted_across_it),
		TEST(sampling_goes_on_in_the_same_period),
	};

	return RUN_TESTS(tests);
}
