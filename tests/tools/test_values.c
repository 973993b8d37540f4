// SPDX-License-Identifier: GPL-2.0-only
/* The library's arithmetic on values. */
#include <libpmuctl/self.h>

#include "unit.h"

static struct pmuctl_value value(uint64_t count, uint64_t enabled, uint64_t running)
{
	return (struct pmuctl_value){
		count, enabled, running,
		!running ? PMUCTL_STATE_NEVER_SCHEDULED :
		running < enabled ? PMUCTL_STATE_SCALED : PMUCTL_STATE_EXACT,
		.estimate = running ? count * enabled / running : 0,
	};
}

static struct pmuctl_value sum_of(struct pmuctl_value a, struct pmuctl_value b)
{
	struct pmuctl_value sum = {};

	pmuctl_value_add(&sum, &a);
	pmuctl_value_add(&sum, &b);
	return sum;
}

static void each_part_is_scaled_by_its_own_times(void **state)
{
	struct pmuctl_value sum = sum_of(value(1000, 100, 50), value(10, 100, 100));

	assert_int_equal(sum.count, 1010);
	assert_int_equal(sum.estimate, 2010);
	assert_int_equal(sum.state, PMUCTL_STATE_SCALED);
}

static void a_part_that_only_waited_gets_the_rate_of_the_rest(void **state)
{
	struct pmuctl_value sum = sum_of(value(0, 300, 0), value(50, 100, 100));

	assert_int_equal(sum.estimate, 200);
	assert_int_equal(sum.state, PMUCTL_STATE_SCALED);
}

static void a_part_whose_target_never_ran_changes_nothing(void **state)
{
	struct pmuctl_value idle = value(0, 0, 0);

	assert_int_equal(sum_of(idle, value(50, 100, 100)).state, PMUCTL_STATE_EXACT);
	assert_int_equal(sum_of(value(50, 100, 100), idle).estimate, 50);
	assert_int_equal(sum_of(idle, idle).state, PMUCTL_STATE_NEVER_SCHEDULED);
}

static void a_bad_part_taints_sums_and_differences(void **state)
{
	const enum pmuctl_state bad[] = {
		PMUCTL_STATE_INCOMPLETE, PMUCTL_STATE_EVICTED, PMUCTL_STATE_SPOILED, 99
	};

	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
		struct pmuctl_value good = value(5, 10, 10), part = value(50, 100, 100), growth;

		part.state = bad[i];
		assert_int_equal(sum_of(good, part).state, bad[i]);
		assert_int_equal(sum_of(part, good).state, bad[i]);
		pmuctl_value_subtract(&growth, &part, &good);
		assert_int_equal(growth.state, bad[i]);
	}
}

static void a_part_that_missed_everything_taints_them_too(void **state)
{
	struct pmuctl_value good = value(5, 10, 10), later = good, growth;
	struct pmuctl_value missed = { .state = PMUCTL_STATE_INCOMPLETE };

	assert_int_equal(sum_of(good, missed).state, PMUCTL_STATE_INCOMPLETE);
	assert_int_equal(sum_of(missed, good).state, PMUCTL_STATE_INCOMPLETE);
	later.state = PMUCTL_STATE_INCOMPLETE;
	pmuctl_value_subtract(&growth, &later, &good);
	assert_int_equal(growth.state, PMUCTL_STATE_INCOMPLETE);
}

static void a_difference_is_judged_by_its_own_times(void **state)
{
	srandom(SEED);
	for (int i = 0; i < 10000; i++) {
		uint64_t running = random() % 3 * 1000, waited = random() % 3 * 500;
		struct pmuctl_value earlier = value(random(), 5000 + random() % 2, 5000);
		struct pmuctl_value part = value(running * 7, running + waited, running);
		struct pmuctl_value later = sum_of(earlier, part), growth;

		pmuctl_value_subtract(&growth, &later, &earlier);
		assert_memory_equal(&growth, &part, sizeof(part));
	}
}

static void an_estimate_that_does_not_fit_stays_at_the_top(void **state)
{
	struct pmuctl_value huge = { 1ULL << 62, 1000, 1, PMUCTL_STATE_SCALED }, zero = {}, growth;

	pmuctl_value_subtract(&growth, &huge, &zero);
	assert_int_equal(growth.estimate, UINT64_MAX);
	assert_int_equal(sum_of(growth, growth).estimate, UINT64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_part_is_scaled_by_its_own_times),
		cmocka_unit_test(a_part_that_only_waited_gets_the_rate_of_the_rest),
		cmocka_unit_test(a_part_whose_target_never_ran_changes_nothing),
		cmocka_unit_test(a_bad_part_taints_sums_and_differences),
		cmocka_unit_test(a_part_that_missed_everything_taints_them_too),
		cmocka_unit_test(a_difference_is_judged_by_its_own_times),
		cmocka_unit_test(an_estimate_that_does_not_fit_stays_at_the_top),
	};

	return RUN_TESTS(tests);
}
