// SPDX-License-Identifier: GPL-2.0-only
#include "bounds.h"
#include "schedule/wrap.h"
#include "sample/period.h"
#include "suite.h"

#define MASK_48 GENMASK_ULL(47, 0)

static void a_delta_crosses_a_wrap(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_delta(5, 12, U32_MAX), 7);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_delta(U32_MAX - 2, 4, U32_MAX), 7);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_delta(MASK_48, 0, MASK_48), 1);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_delta(U64_MAX, 6, U64_MAX), 7);
	/* Bits above the width may read as anything. */
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_delta(U32_MAX, 0xabc00000001, U32_MAX), 2);
}

static void a_preload_is_at_most_half_the_range(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_preload(1, U32_MAX), 0xffffffff);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_preload(0x100, MASK_48), 0xffffffffff00);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_preload(BIT_ULL(31), U32_MAX), 0x80000001);
	KUNIT_EXPECT_EQ(test, pmuctl_wrap_preload(U64_MAX, U64_MAX), BIT_ULL(63) + 1);
}

static void skid_comes_off_the_next_period(struct kunit *test)
{
	struct pmuctl_period period;

	pmuctl_period_init(&period, 1000, 2);
	KUNIT_EXPECT_FALSE(test, pmuctl_period_is_due(&period, 999));
	KUNIT_EXPECT_TRUE(test, pmuctl_period_is_due(&period, 1000));
	KUNIT_EXPECT_EQ(test, pmuctl_period_distance(&period, 400), 600);
	KUNIT_EXPECT_EQ(test, pmuctl_period_distance(&period, 1030), 2);
	pmuctl_period_advance(&period, 1030);
	KUNIT_EXPECT_EQ(test, pmuctl_period_distance(&period, 1030), 970);
	KUNIT_EXPECT_EQ(test, pmuctl_period_weight(&period, 2000), 970);
}

static void a_late_or_early_sample_starts_afresh(struct kunit *test)
{
	struct pmuctl_period period;

	pmuctl_period_init(&period, 1000, 1);
	KUNIT_EXPECT_EQ(test, pmuctl_period_weight(&period, 7500), 7500);
	pmuctl_period_advance(&period, 7500);
	KUNIT_EXPECT_EQ(test, pmuctl_period_distance(&period, 7500), 1000);
	pmuctl_period_advance(&period, 7600);
	KUNIT_EXPECT_EQ(test, pmuctl_period_distance(&period, 7600), 1000);
}

/* A register of any width, whose interrupts come up to half its range late. */
static void weights_add_up_to_the_events(struct kunit *test)
{
	struct rnd_state random;

	prandom_seed_state(&random, SEED);
	for (int round = 0; round < 200; round++) {
		u64 mask = GENMASK_ULL(15 + prandom_u32_state(&random) % 49, 0);
		u64 events = 0, count = 0, sampled = 0;
		struct pmuctl_period period;

		pmuctl_period_init(&period, 1 + prandom_u32_state(&random) % 200000, 1);
		for (int interrupt = 0; interrupt < 100; interrupt++) {
			u64 raw = pmuctl_wrap_preload(pmuctl_period_distance(&period, count), mask);
			u64 step = (-raw & mask) + prandom_u32_state(&random) % (mask / 2);

			events += step;
			count += pmuctl_wrap_delta(raw, (raw + step) & mask, mask);
			if (pmuctl_period_is_due(&period, count)) {
				sampled += pmuctl_period_weight(&period, count);
				pmuctl_period_advance(&period, count);
			}
		}
		KUNIT_ASSERT_GT(test, sampled, 0);
		KUNIT_ASSERT_EQ(test, sampled + pmuctl_period_weight(&period, count), events);
	}
}

/* Three events a nanosecond, and an interrupt that costs 2 us. */
static void a_frequency_settles_within_a_few_samples(struct kunit *test)
{
	struct pmuctl_period period;

	pmuctl_period_init(&period, 1, 1);
	for (int sample = 0; sample < 5; sample++)
		pmuctl_period_adapt(&period, period.length, period.length / 3 + 2000, 250000);
	KUNIT_EXPECT_GE(test, period.length, 3 * 250000 * 8 / 10);
	KUNIT_EXPECT_LE(test, period.length, 3 * 250000);
}

/* Returns the ns that it took, at so many events in a us. */
static u64 take_sample(struct pmuctl_period *period, u64 rate, u64 pause)
{
	u64 elapsed = period->length * NSEC_PER_USEC / rate + pause;

	pmuctl_period_adapt(period, period->length, elapsed, 250000);
	return elapsed;
}

static void a_frequency_follows_a_change_within_a_few_samples(struct kunit *test)
{
	static const u64 rates[] = { 10, 300, 600, 1500, 3000, 100000 };

	for (int i = 0; i < ARRAY_SIZE(rates); i++) {
		struct pmuctl_period period;

		pmuctl_period_init(&period, 1, 1);
		for (int sample = 0; sample < 100; sample++)
			take_sample(&period, 1000, 0);
		for (int sample = 0; sample < 3; sample++)
			take_sample(&period, rates[i], 0);
		KUNIT_EXPECT_LE(test, abs_diff(take_sample(&period, rates[i], 0), 250000ULL),
				250000 / 7);
	}
}

/* Bursts of 500,000 events in 0.5 ms, with pauses of 2 ms. */
static void a_frequency_holds_through_bursts(struct kunit *test)
{
	struct pmuctl_period period;
	u64 events = 0, time = 0;

	pmuctl_period_init(&period, 1, 1);
	for (int sample = 0; sample < 4000; sample++) {
		u64 nr_pauses = (events + period.length) / 500000 - events / 500000;

		events += period.length;
		time += take_sample(&period, 1000, nr_pauses * 2 * NSEC_PER_MSEC);
	}
	KUNIT_EXPECT_LE(test, abs_diff(time, (u64)NSEC_PER_SEC), NSEC_PER_SEC / 20);
}

static void a_frequency_stays_within_bounds(struct kunit *test)
{
	struct pmuctl_period period;

	pmuctl_period_init(&period, 1000, 32);
	pmuctl_period_adapt(&period, 0, U64_MAX, 1000);
	KUNIT_EXPECT_EQ(test, period.length, 32);
	pmuctl_period_adapt(&period, U64_MAX, 0, NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(test, period.length, PMUCTL_MAX_PERIOD);
	pmuctl_period_init(&period, 1000, 32);
	pmuctl_period_adapt(&period, BIT_ULL(50), BIT_ULL(48), NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(test, period.length, 4ULL * NSEC_PER_SEC);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_delta_crosses_a_wrap),
	KUNIT_CASE(a_preload_is_at_most_half_the_range),
	KUNIT_CASE(skid_comes_off_the_next_period),
	KUNIT_CASE(a_late_or_early_sample_starts_afresh),
	KUNIT_CASE(weights_add_up_to_the_events),
	KUNIT_CASE(a_frequency_settles_within_a_few_samples),
	KUNIT_CASE(a_frequency_follows_a_change_within_a_few_samples),
	KUNIT_CASE(a_frequency_holds_through_bursts),
	KUNIT_CASE(a_frequency_stays_within_bounds),
	{}
};

PMUCTL_SUITE("period", cases);
