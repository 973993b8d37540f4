// SPDX-License-Identifier: GPL-2.0-only
/* Twice as many events as counters. It needs icount and one CPU. */
#include <math.h>
#include <stdio.h>

#include "support.h"

#define TURNS		5000000ULL
#define WORK		(TURNS * TURN)
#define MOST_EVENTS	24

static struct pmuctl_event events[MOST_EVENTS];

static struct pmuctl_config crowd(uint32_t group_size)
{
	uint32_t nr = 2 * room();

	for (uint32_t i = 0; i < nr; i++) {
		events[i] = USER_INSTRUCTIONS;
		events[i].flags |= i % group_size ? PMUCTL_EVENT_GROUPED : 0;
	}
	return config_for(events, nr);
}

static void expect_fair_and_true(const char *title, struct pmuctl_monitor *monitor)
{
	double least = 100, most = 0, error = 0;

	pmuctl_stop(monitor);
	for (uint32_t i = 0; i < 2 * room(); i++) {
		struct pmuctl_value value = value_of(monitor, i);
		double coverage = 100 * (double)value.time_running / (double)value.time_enabled;
		double its_error = 100 * fabs((double)value.estimate / WORK - 1);

		assert_int_equal(value.state, PMUCTL_STATE_SCALED);
		least = coverage < least ? coverage : least;
		most = coverage > most ? coverage : most;
		error = its_error > error ? its_error : error;
	}
	printf("# %s: coverages from %.1f%% to %.1f%%, errors up to %.3f%%\n", title, least, most,
	       error);
	assert_true(error < 2 && most - least < 5);
	/* No counter stood idle for a whole group's worth. */
	assert_true(least > 40);
}

static void a_tasks_events_take_turns(void **state)
{
	struct pmuctl_monitor *monitor = watch_self(crowd(1), 0);

	spin(TURNS);
	expect_fair_and_true("a task", monitor);
}

static void a_cpus_groups_take_turns(void **state)
{
	struct pmuctl_config config = crowd(3);
	struct pmuctl_monitor *monitor;

	config.target = PMUCTL_TARGET_CPUS;
	monitor = configure(&config);
	pmuctl_start(monitor);
	spin(TURNS);
	expect_fair_and_true("groups of three on a CPU", monitor);
	assert_int_equal(value_of(monitor, 3).count, value_of(monitor, 5).count);
}

static void so_do_those_of_a_task_that_runs_in_short_bursts(void **state)
{
	struct pmuctl_monitor *monitor = watch_self(crowd(1), 0);

	for (int i = 0; i < 500; i++) {
		spin(TURNS / 500);
		usleep(3360);	/* so that it wakes in step with a clock of 4 ms */
	}
	expect_fair_and_true("bursts of 0.64 ms", monitor);
}

static void the_length_of_a_turn_can_be_set(void **state)
{
	struct pmuctl_config config = crowd(1);

	for (config.rotation_us = 1000; config.rotation_us <= 16000; config.rotation_us *= 4) {
		uint64_t before = statistic("pmus", "rotations", NULL);
		uint64_t reschedules = statistic("pmus", "reschedules", NULL);
		struct pmuctl_monitor *monitor = watch_self(config, 0);
		uint64_t wanted = WORK / 1000 / config.rotation_us;

		spin(TURNS);
		close_monitor(monitor);
		assert_near(statistic("pmus", "rotations", NULL) - before, wanted, 1 + wanted / 50);
		assert_true(statistic("pmus", "reschedules", NULL) - reschedules >= wanted);
	}
}

static void a_pinned_event_beside_them_is_exact(void **state)
{
	struct pmuctl_config config = crowd(1);
	struct pmuctl_monitor *monitor;

	events[config.nr_events - 1].flags |= PMUCTL_EVENT_PINNED;
	monitor = watch_self(config, 0);
	spin(TURNS);
	pmuctl_stop(monitor);
	assert_int_equal(value_of(monitor, config.nr_events - 1).state, PMUCTL_STATE_EXACT);
	assert_in_range(value_of(monitor, config.nr_events - 1).count, WORK, WORK + 20000);
}

static void samples_add_up_across_turns(void **state)
{
	struct pmuctl_event cycles = HARDWARE(CPU_CYCLES, .period = 1000003,
					      .flags = PMUCTL_EVENT_NO_KERNEL);
	struct pmuctl_event pair[] = { cycles, cycles };
	uint64_t overflows = statistic("pmus", "overflows", NULL);
	struct pmuctl_config config = config_for(pair, 2);
	struct pmuctl_monitor *monitor;
	struct pmuctl_ledger ledgers[2];

	pair[1].flags |= PMUCTL_EVENT_EXCLUSIVE;
	config.ring_pages = 4;
	monitor = watch_self(config, 0);
	spin(TURNS);
	pmuctl_stop(monitor);

	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	assert_in_range(ledgers[0].count + ledgers[1].count, WORK, WORK + 20000);
	for (int i = 0; i < 2; i++) {
		assert_int_equal(ledgers[i].written + ledgers[i].open, ledgers[i].count);
		assert_near(ledgers[i].nr_written, WORK / 2 / cycles.period, 5);
	}
	assert_near(statistic("pmus", "overflows", NULL) - overflows, WORK / cycles.period, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_tasks_events_take_turns),
		TEST(a_cpus_groups_take_turns),
		TEST(so_do_those_of_a_task_that_runs_in_short_bursts),
		TEST(the_length_of_a_turn_can_be_set),
		TEST(a_pinned_event_beside_them_is_exact),
		TEST(samples_add_up_across_turns),
	};

	return RUN_TESTS(tests);
}
