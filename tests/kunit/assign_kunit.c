// SPDX-License-Identifier: GPL-2.0-only
#include "brute_force.h"
#include "suite.h"

#define NR_SEATS 5

static void expect_valid(struct kunit *test, const struct pmuctl_seat *seats, u64 free, u64 left)
{
	for (int i = 0; i < NR_SEATS; i++) {
		u64 needed = slots_needed(&seats[i], BIT_ULL(seats[i].slot));

		KUNIT_ASSERT_TRUE(test, seats[i].counters & BIT_ULL(seats[i].slot));
		KUNIT_ASSERT_EQ(test, free & needed, needed);
		free &= ~needed;
	}
	KUNIT_ASSERT_EQ(test, left, free);
}

static void a_fit_is_found_whenever_there_is_one(struct kunit *test)
{
	struct pmuctl_seat seats[NR_SEATS] = {}, before[NR_SEATS];
	struct rnd_state random;
	int nr_fits = 0;

	prandom_seed_state(&random, SEED);
	for (int round = 0; round < 2000; round++) {
		u64 free = 0x7f & ~BIT(prandom_u32_state(&random) % 14), left = free;
		bool fits;

		for (int i = 0; i < NR_SEATS; i++) {
			seats[i].counters = 1 + prandom_u32_state(&random) % 0x7f;
			seats[i].paired = prandom_u32_state(&random) % 4 == 0;
			seats[i].slot = prandom_u32_state(&random) % 7;
		}
		memcpy(before, seats, sizeof(seats));
		fits = pmuctl_assign(seats, NR_SEATS, &left);
		KUNIT_ASSERT_EQ(test, fits, brute_force_fits(seats, NR_SEATS, free));
		if (fits) {
			expect_valid(test, seats, free, left);
		} else {
			KUNIT_ASSERT_EQ(test, left, free);
			KUNIT_ASSERT_MEMEQ(test, seats, before, sizeof(seats));
		}
		nr_fits += fits;
	}
	KUNIT_EXPECT_TRUE(test, nr_fits > 100 && nr_fits < 1900);
}

static void a_seat_gets_its_wish_or_else_the_highest_counter(struct kunit *test)
{
	struct pmuctl_seat seats[] = { { 0x3f, .slot = 2 }, { BIT_ULL(31) | 0x3f, .slot = 2 } };
	u64 free = U64_MAX;

	KUNIT_ASSERT_TRUE(test, pmuctl_assign(seats, ARRAY_SIZE(seats), &free));
	KUNIT_EXPECT_EQ(test, seats[0].slot, 2);
	KUNIT_EXPECT_EQ(test, seats[1].slot, 31);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_fit_is_found_whenever_there_is_one),
	KUNIT_CASE(a_seat_gets_its_wish_or_else_the_highest_counter),
	{}
};

PMUCTL_SUITE("assign", cases);
