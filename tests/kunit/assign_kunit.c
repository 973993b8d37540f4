// SPDX-License-Identifier: GPL-2.0-only
#include "count/assign.h"
#include "suite.h"

#define NR_EVENTS 5

static u64 needs(const struct pmuctl_planned *event, u64 slot)
{
	return event->encoding.flags & PMUCTL_ENCODING_PAIRED ? 3 * slot : slot;
}

static bool brute_force_fits(const struct pmuctl_planned *events, u32 nr, u64 free)
{
	if (!nr)
		return true;
	for (u64 slot = 1; slot <= free; slot <<= 1) {
		u64 needed = needs(events, slot);

		if (events->encoding.counters & slot && (free & needed) == needed &&
		    brute_force_fits(events + 1, nr - 1, free & ~needed))
			return true;
	}
	return false;
}

static void expect_valid(struct kunit *test, const struct pmuctl_assignment *assignment,
			 const struct pmuctl_planned *events, u64 free)
{
	u64 occupied = 0;
	u32 seated = 0;

	for (unsigned int slot = 0; slot < PMUCTL_MAX_COUNTERS; slot++) {
		u16 event = assignment->event[slot];
		u64 needed;

		if (!(assignment->slots & BIT_ULL(slot)))
			continue;
		KUNIT_ASSERT_TRUE(test, events[event].encoding.counters & BIT_ULL(slot));
		needed = needs(&events[event], BIT_ULL(slot));
		KUNIT_ASSERT_EQ(test, free & ~occupied & needed, needed);
		occupied |= needed;
		seated += BIT(event);
	}
	KUNIT_ASSERT_EQ(test, seated, BIT(NR_EVENTS) - 1);
	KUNIT_ASSERT_EQ(test, assignment->slots | assignment->seconds, occupied);
}

static void a_fit_is_found_whenever_there_is_one(struct kunit *test)
{
	struct pmuctl_planned events[NR_EVENTS] = {};
	struct pmuctl_assignment assignment = {};
	struct rnd_state random;
	int nr_fits = 0;

	prandom_seed_state(&random, SEED);
	for (int round = 0; round < 2000; round++) {
		u64 free = 0x7f & ~BIT(prandom_u32_state(&random) % 14);
		bool fits;

		for (int i = 0; i < NR_EVENTS; i++) {
			events[i].encoding.counters = 1 + prandom_u32_state(&random) % 0x7f;
			events[i].encoding.flags =
				prandom_u32_state(&random) % 4 ? 0 : PMUCTL_ENCODING_PAIRED;
		}
		fits = pmuctl_assign(&assignment, events, NR_EVENTS, free);
		KUNIT_ASSERT_EQ(test, fits, brute_force_fits(events, NR_EVENTS, free));
		if (fits)
			expect_valid(test, &assignment, events, free);
		nr_fits += fits;
	}
	KUNIT_EXPECT_TRUE(test, nr_fits > 100 && nr_fits < 1900);
}

static void the_fixed_counter_is_used_first(struct kunit *test)
{
	struct pmuctl_planned events[] = { {}, { .encoding.counters = BIT_ULL(31) | 0x3f } };
	struct pmuctl_assignment assignment;

	KUNIT_ASSERT_TRUE(test, pmuctl_assign(&assignment, events, 2, U64_MAX));
	KUNIT_EXPECT_EQ(test, assignment.slots, BIT_ULL(31));
	KUNIT_EXPECT_EQ(test, assignment.event[31], 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_fit_is_found_whenever_there_is_one),
	KUNIT_CASE(the_fixed_counter_is_used_first),
	{}
};

PMUCTL_SUITE("assign", cases);
