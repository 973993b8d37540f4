// SPDX-License-Identifier: GPL-2.0-only
/* Event numbers are written out here, so that a wrong constant in the driver shows. */
#include <uapi/linux/perf_event.h>

#include "arch/arm64/events.h"
#include "suite.h"

#define CACHE(cache, op, result) \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

static const struct pmuv3_model has_all = { { U64_MAX, U64_MAX }, 0xffff, 6 };

/* The event's number, or minus the reason. */
static int number_of(const struct pmuv3_model *model, u32 type, u64 config)
{
	struct pmuctl_event event = { .type = type, .config = config };
	struct pmuctl_encoding encoding = {};
	int reason = pmuctl_pmuv3_encode(model, &event, &encoding);

	return reason ? -reason : (int)(encoding.config & 0xffff);
}

static struct pmuctl_encoding encoding_of(const struct pmuv3_model *model, u64 config, u32 flags)
{
	struct pmuctl_event event = { .config = config, .flags = flags };
	struct pmuctl_encoding encoding = {};

	pmuctl_pmuv3_encode(model, &event, &encoding);
	return encoding;
}

static void generic_events_have_their_numbers(struct kunit *test)
{
	static const int numbers[] = {
		0x11, 0x08, 0x04, 0x03, 0x21, 0x10, 0x1d, 0x23, 0x24,
		-PMUCTL_REASON_NO_EVENT, -PMUCTL_REASON_NO_EVENT,
	};

	for (int i = 0; i < ARRAY_SIZE(numbers); i++)
		KUNIT_EXPECT_EQ(test, number_of(&has_all, PMUCTL_TYPE_HARDWARE, i), numbers[i]);
	KUNIT_EXPECT_EQ(test, number_of(&has_all, PMUCTL_TYPE_HARDWARE, BIT_ULL(32)),
			-PMUCTL_REASON_NO_EVENT);
}

static void cache_events_have_their_numbers(struct kunit *test)
{
	static const int pairs[][2] = {
		{ CACHE(L1D, READ, ACCESS), 0x04 }, { CACHE(L1D, READ, MISS), 0x03 },
		{ CACHE(L1I, READ, ACCESS), 0x14 }, { CACHE(L1I, READ, MISS), 0x01 },
		{ CACHE(LL, READ, ACCESS), 0x36 }, { CACHE(LL, READ, MISS), 0x37 },
		{ CACHE(DTLB, READ, ACCESS), 0x25 }, { CACHE(DTLB, READ, MISS), 0x05 },
		{ CACHE(ITLB, READ, ACCESS), 0x26 }, { CACHE(ITLB, READ, MISS), 0x02 },
		{ CACHE(BPU, READ, ACCESS), 0x12 }, { CACHE(BPU, READ, MISS), 0x10 },
		{ CACHE(L1D, WRITE, ACCESS), -PMUCTL_REASON_NO_EVENT },
		{ CACHE(NODE, READ, ACCESS), -PMUCTL_REASON_NO_EVENT },
	};

	for (int i = 0; i < ARRAY_SIZE(pairs); i++)
		KUNIT_EXPECT_EQ(test, number_of(&has_all, PMUCTL_TYPE_CACHE, pairs[i][0]),
				pairs[i][1]);
}

static void common_events_are_limited_by_pmceid(struct kunit *test)
{
	const struct pmuv3_model model = {
		{ BIT_ULL(0x0c) | BIT_ULL(32 + 5), BIT_ULL(0x24 - 32) | BIT_ULL(32 + 1) }, 0xffff, 6
	};
	const int missing = -PMUCTL_REASON_NO_EVENT;
	static const u16 present[] = { 0x0c, 0x11, 0x24, 0x40, 0xc0, 0x4005, 0x4021, 0x4040 };
	static const u16 absent[] = { 0x05, 0x08, 0x21, 0x3f, 0x4000, 0x400c, 0x4024 };

	for (int i = 0; i < ARRAY_SIZE(present); i++)
		KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_RAW, present[i]), present[i]);
	for (int i = 0; i < ARRAY_SIZE(absent); i++)
		KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_RAW, absent[i]), missing);
	KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS),
			missing);
	KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_HARDWARE,
					PERF_COUNT_HW_BRANCH_INSTRUCTIONS), 0x0c);
}

static void a_raw_event_sets_only_its_number(struct kunit *test)
{
	const struct pmuv3_model old = { { U64_MAX, U64_MAX }, 0x3ff, 6 };
	const int bad = -PMUCTL_REASON_BAD_CONFIG;

	KUNIT_EXPECT_EQ(test, number_of(&old, PMUCTL_TYPE_RAW, 0x3ff), 0x3ff);
	KUNIT_EXPECT_EQ(test, number_of(&old, PMUCTL_TYPE_RAW, 0x400), bad);
	KUNIT_EXPECT_EQ(test, number_of(&has_all, PMUCTL_TYPE_RAW, BIT(27) | 0x11), bad);
	KUNIT_EXPECT_EQ(test, number_of(&has_all, PMUCTL_TYPE_RAW, 0x1e), bad);
}

static void only_cycles_may_use_the_cycle_counter(struct kunit *test)
{
	const struct pmuv3_model bare = { { U64_MAX, U64_MAX }, 0xffff, 0 };

	KUNIT_EXPECT_EQ(test, encoding_of(&has_all, PERF_COUNT_HW_CPU_CYCLES, 0).counters,
			0x8000003f);
	KUNIT_EXPECT_EQ(test, encoding_of(&has_all, PERF_COUNT_HW_INSTRUCTIONS, 0).counters, 0x3f);
	KUNIT_EXPECT_EQ(test, encoding_of(&bare, PERF_COUNT_HW_CPU_CYCLES, 0).counters, 0x80000000);
	KUNIT_EXPECT_EQ(test, number_of(&bare, PMUCTL_TYPE_RAW, 0x08), -PMUCTL_REASON_NO_EVENT);
}

static void modes_set_the_filter_bits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, encoding_of(&has_all, 0, 0).config, 0x08000011);
	KUNIT_EXPECT_EQ(test, encoding_of(&has_all, 0, PMUCTL_EVENT_NO_KERNEL).config, 0x80000011);
	KUNIT_EXPECT_EQ(test, encoding_of(&has_all, 0, PMUCTL_EVENT_NO_USER).config, 0x48000011);
}

static void what_runs_at_el2_decides_the_filter(struct kunit *test)
{
	enum {
		K = PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_HYPERVISOR,
		H = PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_HYPERVISOR,
		HOST = PMUCTL_EVENT_NO_GUEST, GUEST = PMUCTL_EVENT_NO_HOST,
	};
	/* The filter's top byte, or 0xff if it cannot be done. */
	static const u32 rows[][3] = {
		{ PMUV3_EL2_HYPERVISOR, K, 0x40 }, { PMUV3_EL2_HYPERVISOR, H, 0xc8 },
		{ PMUV3_EL2_HYPERVISOR, K | HOST, 0xff }, { PMUV3_EL2_KERNEL, K, 0x48 },
		{ PMUV3_EL2_KERNEL, H, 0xff }, { PMUV3_EL2_KERNEL, K | HOST, 0xc8 },
		{ PMUV3_EL2_KERNEL, K | GUEST, 0x40 }, { PMUV3_EL2_KERNEL, HOST, 0xff },
		{ PMUV3_EL2_ABSENT, H, 0xff }, { PMUV3_EL2_ABSENT, GUEST, 0xff },
		{ PMUV3_EL2_ABSENT, HOST, 0x08 },
	};

	for (int i = 0; i < ARRAY_SIZE(rows); i++) {
		struct pmuv3_model model = has_all;
		struct pmuctl_encoding got;

		model.el2 = rows[i][0];
		got = encoding_of(&model, 0, rows[i][1]);
		KUNIT_EXPECT_EQ_MSG(test, got.flags ? got.config >> 24 : 0xff, rows[i][2], "%d", i);
	}
}

static void mixed_cores_offer_what_all_of_them_have(struct kunit *test)
{
	const struct pmuv3_model little = { { BIT(0x08), 0 }, 0x3ff, 4 };
	struct pmuv3_model model = has_all;

	model.long_counters = true;
	pmuctl_pmuv3_intersect(&model, &little);
	KUNIT_EXPECT_EQ(test, encoding_of(&model, PERF_COUNT_HW_INSTRUCTIONS, 0).counters, 0xf);
	KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_RAW, 0x04), -PMUCTL_REASON_NO_EVENT);
	KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_RAW, 0x24), -PMUCTL_REASON_NO_EVENT);
	KUNIT_EXPECT_EQ(test, number_of(&model, PMUCTL_TYPE_RAW, 0x400), -PMUCTL_REASON_BAD_CONFIG);
	KUNIT_EXPECT_FALSE(test, model.long_counters);
}

static void a_late_core_must_have_all_that_is_offered(struct kunit *test)
{
	const struct pmuv3_model offered = { { 0x30, 0x0c }, 0xffff, 4, true };
	const struct pmuv3_model more = { { 0x31, 0x0d }, 0xffff, 6, true };
	static const struct pmuv3_model less[] = {
		{ { 0x21, 0x0c }, 0xffff, 4, true },
		{ { 0x30, 0x09 }, 0xffff, 4, true },
		{ { 0x30, 0x0c }, 0x03ff, 4, true },
		{ { 0x30, 0x0c }, 0xffff, 3, true },
		{ { 0x30, 0x0c }, 0xffff, 4, false },
	};

	KUNIT_EXPECT_TRUE(test, pmuctl_pmuv3_includes(&offered, &offered));
	KUNIT_EXPECT_TRUE(test, pmuctl_pmuv3_includes(&more, &offered));
	for (int i = 0; i < ARRAY_SIZE(less); i++)
		KUNIT_EXPECT_FALSE_MSG(test, pmuctl_pmuv3_includes(&less[i], &offered), "%d", i);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(generic_events_have_their_numbers),
	KUNIT_CASE(cache_events_have_their_numbers),
	KUNIT_CASE(common_events_are_limited_by_pmceid),
	KUNIT_CASE(a_raw_event_sets_only_its_number),
	KUNIT_CASE(only_cycles_may_use_the_cycle_counter),
	KUNIT_CASE(modes_set_the_filter_bits),
	KUNIT_CASE(what_runs_at_el2_decides_the_filter),
	KUNIT_CASE(mixed_cores_offer_what_all_of_them_have),
	KUNIT_CASE(a_late_core_must_have_all_that_is_offered),
	{}
};

PMUCTL_SUITE("pmuv3", cases);
