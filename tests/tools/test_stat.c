// SPDX-License-Identifier: GPL-2.0-only
/* stat's times, its control channel, and its sums and means. */
#include <string.h>
#include <unistd.h>

#include "stat/spread.h"
#include "stat/tally.h"
#include "unit.h"
#include "util/duration.h"
#include "util/memory.h"

#define VALUE(count, enabled, running, state, estimate) \
	((struct pmuctl_value){ count, enabled, running, PMUCTL_STATE_##state, 0, estimate })

static void milliseconds_are_read_to_the_nanosecond(void **state)
{
	char text[32];

	srandom(SEED);
	for (int i = 0; i < 10000; i++) {
		unsigned long long time = 1 + random() * (random() % 1000);

		snprintf(text, sizeof(text), "%llu.%06llu", time / 1000000, time % 1000000);
		assert_int_equal(duration_parse(text, ""), time);
	}
	assert_int_equal(duration_parse(" .1\r\n", ""), 100000);
	assert_int_equal(duration_parse("2.", ""), 2000000);
	assert_int_equal(duration_parse("0.10000000000000000000000009", ""), 100000);
}

static void a_schedule_switches_on_and_off(void **state)
{
	struct schedule schedule = {};

	assert_true(schedule_begins_on(&schedule));
	schedule_parse(&schedule, "0-1.5, 3-4");
	assert_true(schedule_begins_on(&schedule));
	assert_int_equal(schedule_time(&schedule, 1), 1500000);
	assert_int_equal(schedule_time(&schedule, 3), 4000000);
	assert_int_equal(schedule_time(&schedule, 4), NEVER);
	schedule_parse(&schedule, "7");
	assert_false(schedule_begins_on(&schedule));
	schedule_parse(&schedule, "-1");
	assert_false(schedule_begins_on(&schedule));
	assert_int_equal(schedule_time(&schedule, 0), NEVER);
}

static void a_stopwatch_leaves_out_its_pauses(void **state)
{
	static const uint64_t readings[][2] = { { 5, 0 }, { 15, 5 }, { 25, 10 }, { 99, 79 } };
	struct stopwatch stopwatch = {};

	for (uint64_t time = 10; time <= 30; time += 10)
		stopwatch_press(&stopwatch, time);
	for (size_t i = 0; i < ARRAY_SIZE(readings); i++)
		assert_int_equal(stopwatch_read(&stopwatch, readings[i][0]), readings[i][1]);
	stopwatch_reset(&stopwatch);
}

static void ignore(const char *line)
{
}

static void commands_are_understood_however_they_are_cut(void **state)
{
	static const char script[] = "enable\n\nDisable \r\n\0ping\0"
		"a line that is a good deal longer than any command, and ends with the word stop\n"
		" enable\nstop";
	static const enum control_command expected[] = {
		CONTROL_ENABLE, CONTROL_DISABLE, CONTROL_PING, CONTROL_PING, CONTROL_ENABLE,
		CONTROL_STOP,
	};

	notice_divert(ignore);
	for (size_t step = 1; step < sizeof(script); step++) {
		enum control_command command;
		struct control control;
		size_t nr = 0;
		char text[32];
		int ends[2];

		assert_int_equal(pipe(ends), 0);
		snprintf(text, sizeof(text), "fd:%d", ends[0]);
		control_open(&control, text);
		for (size_t at = 0, left = sizeof(script) - 1; left;) {
			ssize_t size = write(ends[1], script + at, step < left ? step : left);

			at += size;
			left -= size;
			while ((command = control_next(&control))) {
				assert_true(nr < ARRAY_SIZE(expected));
				assert_int_equal(command, expected[nr++]);
			}
		}
		assert_int_equal(nr, ARRAY_SIZE(expected));
		close(ends[1]);
		assert_int_equal(control_next(&control), CONTROL_NONE);
		assert_int_equal(control_fd(&control), -1);
		close(ends[0]);
	}
	notice_divert(NULL);
}

static struct pmuctl_value mean_of(struct pmuctl_value first, struct pmuctl_value second,
				   double *noise)
{
	struct event_list list = { .nr = 1 };
	struct pmuctl_value values[] = { first, second }, mean;
	struct tally tally;

	tally_init(&tally, &list, SPLIT_NONE, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		tally_add(&tally, &(struct stat_reading){ PMUCTL_ROWS_TOTAL, 1, 1, 1, &values[i] },
			  NULL);
		tally_end_repeat(&tally);
	}
	tally_average(&tally);
	mean = *tally.counts.rows[0]->values;
	*noise = *tally.counts.rows[0]->noise;
	tally_free(&tally);
	return mean;
}

static void a_mean_has_the_worst_state_of_its_runs(void **state)
{
	const struct pmuctl_value exact = VALUE(100, 8, 8, EXACT, 100);
	struct pmuctl_value mean;
	double noise;

	mean = mean_of(exact, VALUE(300, 8, 8, EXACT, 300), &noise);
	assert_int_equal(counts_number(&mean), 200);
	assert_int_equal(mean.state, PMUCTL_STATE_EXACT);
	assert_float_equal(noise, 50, 0.0001);

	mean = mean_of(exact, VALUE(70, 8, 7, SCALED, 80), &noise);
	assert_int_equal(counts_number(&mean), 90);
	assert_true(counts_coverage(&mean) < 100);

	/* A run with no turn says nothing of the count. */
	mean = mean_of(exact, VALUE(0, 8, 0, NEVER_SCHEDULED, 0), &noise);
	assert_int_equal(counts_number(&mean), 100);
	assert_int_equal(mean.state, PMUCTL_STATE_SCALED);
	assert_float_equal(noise, 0, 0);

	mean = mean_of(VALUE(9, 8, 8, SPOILED, 9), exact, &noise);
	assert_int_equal(mean.state, PMUCTL_STATE_SPOILED);
	assert_float_equal(noise, 0, 0);
}

static void large_counts_keep_a_small_error(void **state)
{
	struct spread spread = {};

	for (int i = 1; i <= 3; i++)
		spread_add(&spread, 1e15 + 3 * i);
	assert_float_equal(spread_error(&spread), sqrt(3), 0.000001);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(milliseconds_are_read_to_the_nanosecond),
		cmocka_unit_test(a_schedule_switches_on_and_off),
		cmocka_unit_test(a_stopwatch_leaves_out_its_pauses),
		cmocka_unit_test(commands_are_understood_however_they_are_cut),
		cmocka_unit_test(a_mean_has_the_worst_state_of_its_runs),
		cmocka_unit_test(large_counts_keep_a_small_error),
	};

	return RUN_TESTS(tests);
}
