// SPDX-License-Identifier: GPL-2.0-only
/* The module's own readings. With icount, a nanosecond is an instruction. */
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>

#include "series.h"

#define SERIES_TEST(name) cmocka_unit_test_teardown(name, close_all)

#define LEAST_NS	100000ULL
#define MS		1000000ULL

static const struct pmuctl_event instructions = USER_INSTRUCTIONS;

static int close_all(void **state)
{
	series_close();
	return close_monitors(state);
}

static struct pmuctl_config every(uint64_t ns, const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_config config = config_for(events, nr);

	config.interval_ns = ns;
	config.ring_pages = 64;
	return config;
}

static long nr_sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

static void a_thousand_short_intervals_are_taken_with_no_reader(void **state)
{
	struct series *series = series_start(every(LEAST_NS, &instructions, 1), PMUCTL_ROWS_TOTAL);
	long sleeps = nr_sleeps();
	uint32_t nr_full = 0;

	spin(1000 * LEAST_NS / TURN);
	assert_int_equal(nr_sleeps(), sleeps);
	while (series->nr_intervals < 1000) {
		assert_true(series_next(series));
		assert_int_equal(series->values[0].state, PMUCTL_STATE_EXACT);
		assert_in_range(series->values[0].count, 0,
				series->last.end - series->last.begin + 10000);
		nr_full += series->values[0].count > LEAST_NS * 9 / 10;
	}
	assert_in_range(nr_full, 950, 1000);
	assert_near(series->last.end, 1000 * LEAST_NS, 5 * LEAST_NS);
	printf("# an interval of 100 us costs %llu instructions\n",
	       (series->last.end - series->sums[0].count) / 1000);
	series_finish(series);
}

static void an_interval_has_only_what_ran_in_it(void **state)
{
	struct series *series = series_start(every(MS, &instructions, 1), PMUCTL_ROWS_TOTAL);
	uint32_t nr_empty = 0;
	uint64_t before = 0;

	spin(10 * MS / TURN);
	usleep(50000);
	spin(20 * MS / TURN);
	while (series_next(series)) {
		if (series->values[0].count)
			continue;
		assert_int_equal(series->values[0].state, PMUCTL_STATE_NEVER_SCHEDULED);
		if (!nr_empty++)
			before = series->sums[0].count;
	}
	assert_near(before, 10 * MS + 50000, 50000);
	assert_true(nr_empty >= 48);
	series_finish(series);
	assert_near(series->sums[0].count, 30 * MS + 50000, 50000);
}

static void a_sleeping_target_is_not_read(void **state)
{
	struct pmuctl_config config = every(LEAST_NS, &instructions, 1);
	struct pmuctl_monitor *monitor = watch_self(config, 0);
	struct pmuctl_ring *ring = open_ring(monitor, 0);
	const void *records;

	usleep(100000);
	assert_in_range(pmuctl_ring_peek(ring, &records), 1,
			5 * (sizeof(struct pmuctl_reading_record) + sizeof(struct pmuctl_value)));
}

static void a_full_ring_makes_one_long_interval_and_loses_nothing(void **state)
{
	struct pmuctl_config config = every(LEAST_NS, &instructions, 1);
	struct pollfd watched = { .events = POLLIN };
	struct series *series;

	config.ring_pages = 1;
	series = series_start(config, PMUCTL_ROWS_TOTAL);
	spin(500 * LEAST_NS / TURN);
	watched.fd = pmuctl_fd(series->monitor);
	assert_int_equal(poll(&watched, 1, 0), 1);
	series_drain(series);
	assert_in_range(series->nr_intervals, 45, 55);

	spin(2 * LEAST_NS / TURN);
	while (!series->nr_merged)
		assert_true(series_next(series));
	assert_true(series->last.nr_merged > 440);
	assert_true(series->values[0].count > 440 * LEAST_NS);
	series_finish(series);
}

static void events_that_take_turns_say_so_in_each_interval(void **state)
{
	struct pmuctl_event events[20] = {};
	uint32_t nr = 2 * room(), seen[8] = {};
	struct series *series;

	for (uint32_t i = 0; i < nr; i++)
		events[i] = instructions;
	series = series_start(every(3 * MS, events, nr), PMUCTL_ROWS_TOTAL);
	spin(96 * MS / TURN);
	while (series->nr_intervals < 30 && series_next(series)) {
		const struct pmuctl_value *value = &series->values[0];

		seen[value->state]++;
		if (value->time_running > MS / 2 && series->nr_intervals > 1)
			assert_near(value->estimate, 3 * MS, MS / 5);
	}
	assert_true(seen[PMUCTL_STATE_SCALED] && seen[PMUCTL_STATE_NEVER_SCHEDULED]);
	series_finish(series);
}

/* They need two records, and far more than a quarter of each interval. */
static void too_many_events_make_the_intervals_longer(void **state)
{
	static struct pmuctl_event events[SERIES_VALUES];
	struct pmuctl_config config = every(LEAST_NS, events, SERIES_VALUES);
	struct series *series;

	for (uint32_t i = 0; i < SERIES_VALUES; i++)
		events[i] = i ? SOFTWARE(TASK_CLOCK) : instructions;
	config.ring_pages = 2048;
	series = series_start(config, PMUCTL_ROWS_TOTAL);
	spin(30 * MS / TURN);
	while (series->sums[0].count < 25 * MS)
		assert_true(series_next(series));
	assert_true(series->nr_merged >= series->nr_intervals - 1);
	assert_true(series->last.end < series->sums[0].count * 3 / 2);
	assert_true(series->values[SERIES_VALUES - 1].count > series->values[0].count);
	series_finish(series);
}

static void a_stop_leaves_a_gap(void **state)
{
	struct series *series = series_start(every(MS, &instructions, 1), PMUCTL_ROWS_BY_CPU);

	spin(2 * MS / TURN);
	pmuctl_stop(series->monitor);
	spin(10 * MS / TURN);
	pmuctl_start(series->monitor);
	spin(2 * MS / TURN);
	series_finish(series);
	assert_in_range(series->nr_intervals, 15, 17);
	assert_near(series->sums[0].count, 4 * MS, 1000);
}

static void expect_refusal(struct pmuctl_config config, int err, uint32_t reason, uint64_t detail)
{
	assert_int_equal(pmuctl_configure(open_monitor(), &config), err);
	assert_int_equal(config.refusal.reason, reason);
	assert_int_equal(config.refusal.detail, detail);
}

static void bad_intervals_are_refused(void **state)
{
	struct pmuctl_event events[200] = {};
	struct pmuctl_config config = every(MS, events, ARRAY_SIZE(events));
	struct pmuctl_intervals *reader;

	expect_refusal(every(LEAST_NS - 1, events, 1), -ERANGE, PMUCTL_REASON_BAD_INTERVAL,
		       LEAST_NS);
	expect_refusal(every(UINT64_MAX, events, 1), -ERANGE, PMUCTL_REASON_BAD_INTERVAL,
		       86400000 * MS);
	config.ring_pages = 2;
	expect_refusal(config, -ERANGE, PMUCTL_REASON_SMALL_RING, 4);
	config.ring_pages = 0;
	expect_refusal(config, -EINVAL, PMUCTL_REASON_BAD_RING, 1 << 18);
	config.interval_ns = 0;
	assert_int_equal(pmuctl_intervals_open(configure(&config), PMUCTL_ROWS_TOTAL, &reader),
			 -EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SERIES_TEST(a_thousand_short_intervals_are_taken_with_no_reader),
		SERIES_TEST(an_interval_has_only_what_ran_in_it),
		SERIES_TEST(a_sleeping_target_is_not_read),
		SERIES_TEST(a_full_ring_makes_one_long_interval_and_loses_nothing),
		SERIES_TEST(events_that_take_turns_say_so_in_each_interval),
		SERIES_TEST(too_many_events_make_the_intervals_longer),
		SERIES_TEST(a_stop_leaves_a_gap),
		SERIES_TEST(bad_intervals_are_refused),
	};

	/* A kernel's worker would otherwise take whole intervals from the loops. */
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		return 1;
	return RUN_TESTS(tests);
}
