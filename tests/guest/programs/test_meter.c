// SPDX-License-Identifier: GPL-2.0-only
/* The short way to count. The first two tests are for direct reads and for the fallback. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <libpmuctl/meter.h>

#include "support.h"

#define NOBODY 65534

static struct pmuctl_meter *meter;

static int close_meter(void **state)
{
	pmuctl_meter_close(meter);
	meter = NULL;
	return seteuid(0);
}

static void open_meter(const char *events)
{
	char error[PMUCTL_ERROR_SIZE];

	if (pmuctl_meter_open(events, &meter, error, sizeof(error)))
		assert_string_equal(error, "");
}

/* A direct read that is interrupted begins again, so this is the least of a few. */
static uint64_t count_turns(uint64_t turns)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < 3; i++) {
		struct pmuctl_value value;
		int nr;

		pmuctl_meter_restart(meter);
		spin(turns);
		nr = pmuctl_meter_read(meter, &value, 1, sizeof(value));
		assert_int_equal(nr, 1);
		assert_int_equal(value.state, PMUCTL_STATE_EXACT);
		least = MIN(least, value.count);
	}
	return least;
}

static void count_exactly(int is_direct)
{
	uint64_t one;

	open_meter("instructions:u");
	assert_int_equal(pmuctl_meter_is_direct(meter), is_direct);
	one = count_turns(1);
	printf("# a meter adds %lu instructions, with its calls\n", one - TURN);
	assert_in_range(one, TURN, TURN + 200);
	assert_int_equal(count_turns(2) - one, TURN);
	assert_int_equal(count_turns(1234568) - one, TURN * 1234567);
}

static void a_meter_with_direct_reads_is_exact(void **state)
{
	count_exactly(1);
}

static void a_meter_without_privilege_is_exact(void **state)
{
	/* Its group still opens the device. */
	assert_return_code(seteuid(NOBODY), errno);
	count_exactly(0);
}

static void a_meter_fills_the_room_that_it_is_given(void **state)
{
	struct {
		struct pmuctl_value value;
		uint64_t newer;
	} values[3];

	open_meter("page-faults, instructions:u");
	assert_int_equal(pmuctl_meter_count(meter), 2);
	assert_string_equal(pmuctl_meter_name(meter, 1), "instructions:u");
	assert_null(pmuctl_meter_name(meter, 2));

	memset(values, 0xff, sizeof(values));
	assert_int_equal(pmuctl_meter_read(meter, &values[0].value, 1, sizeof(*values)), -ENOSPC);
	assert_int_equal(pmuctl_meter_read(meter, &values[0].value, 3, 8), -EINVAL);
	assert_int_equal(values[0].value.count, UINT64_MAX);

	assert_int_equal(pmuctl_meter_restart(meter), 0);
	spin(1000);
	assert_int_equal(pmuctl_meter_read(meter, &values[0].value, 3, sizeof(*values)), 2);
	assert_in_range(values[1].value.count, 1000 * TURN, 1010 * TURN);
	assert_int_equal(values[1].newer, 0);
	assert_int_equal(values[2].value.count, UINT64_MAX);
}

static void a_meter_words_its_failures(void **state)
{
	char error[PMUCTL_ERROR_SIZE];

	assert_true(pmuctl_meter_open("cycles,cycels", &meter, error, sizeof(error)) < 0);
	assert_true(strstr(error, "cycels") && strstr(error, "; "));
	assert_true(pmuctl_meter_open("", &meter, error, 5) < 0);
	assert_int_equal(strlen(error), 4);
	assert_int_equal(pmuctl_meter_open(NULL, &meter, NULL, 0), -EINVAL);
	assert_null(meter);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_meter_with_direct_reads_is_exact, close_meter),
		cmocka_unit_test_teardown(a_meter_without_privilege_is_exact, close_meter),
		cmocka_unit_test_teardown(a_meter_fills_the_room_that_it_is_given, close_meter),
		cmocka_unit_test_teardown(a_meter_words_its_failures, close_meter),
	};

	return RUN_TESTS(tests);
}
