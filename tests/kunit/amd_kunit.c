// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPUID values are those of real CPUs, model-transcribed from the dumps that
 * InstLatx64 and libcpuid publish.
 */
#define DECODE pmuctl_amd_decode
#include "x86_suite.h"

#define FACTS(id, ecx, ...)	{ .signature = id, .leaf_80000001_ecx = ecx, __VA_ARGS__ }

enum cpu { K8, K10, BOBCAT, PILEDRIVER, ZEN1, DHYANA, ZEN2, ZEN3, ZEN4, ZEN5 };

static const struct {
	struct x86_facts facts;
	u64 counters;
	u32 select, stride, control;
} cpus[] = {
	[K8]		= { FACTS(0x020ff0, 0x00000001), 0x0f, 0xc0010000, 1 },
	[K10]		= { FACTS(0x100f62, 0x000037ff), 0x0f, 0xc0010000, 1 },
	[BOBCAT]	= { FACTS(0x500f10, 0x000035ff), 0x0f, 0xc0010000, 1 },
	[PILEDRIVER]	= { FACTS(0x600f20, 0x01ebbfff), 0x3f, 0xc0010200, 2 },
	[ZEN1]		= { FACTS(0x800f11, 0x35c233ff), 0x3f, 0xc0010200, 2 },
	[DHYANA]	= { FACTS(0x900f02, 0x35c233ff), 0x3f, 0xc0010200, 2 },
	[ZEN2]		= { FACTS(0x870f10, 0x75c237ff), 0x3f, 0xc0010200, 2 },
	[ZEN3]		= { FACTS(0xa20f10, 0x75c237ff), 0x3f, 0xc0010200, 2 },
	[ZEN4]		= { FACTS(0xa60f12, 0x75c237ff, 3, 0x084106),
			    0x3f, 0xc0010200, 2, 0xc0000301 },
	[ZEN5]		= { FACTS(0xb20f40, 0x75c237ff, 7, 0x102106),
			    0x3f, 0xc0010200, 2, 0xc0000301 },
};

static void real_cpus_have_their_counters(struct kunit *test)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(cpus); i++) {
		EXPECT_CODE(i, GENERIC(INSTRUCTIONS), 0xc0, cpus[i].counters);
		KUNIT_EXPECT_EQ_MSG(test, model.layout->select, cpus[i].select, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.layout->stride, cpus[i].stride, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.layout->control, cpus[i].control, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.general_width, 48, "%u", i);
	}
}

static void maps_differ_by_generation(struct kunit *test)
{
	EXPECT_CODE(K10, GENERIC(CACHE_MISSES), 0x077e, 0xf);
	EXPECT_CODE(K10, CACHE(L1D, LOAD, MISS), 0x0141, 0xf);
	EXPECT_CODE(DHYANA, GENERIC(CACHE_MISSES), 0x0964, 0x3f);
	EXPECT_CODE(ZEN3, CACHE(L1D, LOAD, MISS), 0xc860, 0x3f);
	EXPECT_CODE(ZEN1, GENERIC(STALLED_CYCLES_FRONTEND), 0x0287, 0x3f);
	EXPECT_CODE(ZEN2, GENERIC(STALLED_CYCLES_FRONTEND), 0x00a9, 0x3f);
	EXPECT_CODE(ZEN4, GENERIC(REF_CPU_CYCLES), 0x100000120, 0x3f);
	EXPECT_CODE(ZEN5, GENERIC(REF_CPU_CYCLES), 0x100000120, 0x3f);
	EXPECT_REFUSED(cpus[ZEN3].facts, GENERIC(REF_CPU_CYCLES), NO_EVENT);
	EXPECT_REFUSED(cpus[ZEN2].facts, GENERIC(STALLED_CYCLES_BACKEND), NO_EVENT);
	EXPECT_REFUSED(cpus[DHYANA].facts, GENERIC(STALLED_CYCLES_FRONTEND), NO_EVENT);
	EXPECT_REFUSED(cpus[ZEN4].facts, CACHE(LL, LOAD, MISS), NO_EVENT);
}

static void codes_have_twelve_bits(struct kunit *test)
{
	EXPECT_CODE(K10, RAW(0x1ff84ffcf), 0x1ff84ffcf, 0xf);
	EXPECT_REFUSED(cpus[K8].facts, RAW(0x1000000cf), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ZEN4].facts, RAW(0x10000000c0), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ZEN4].facts, RAW(0x100000000c0), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ZEN4].facts, RAW(0xf000000ff), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ZEN4].facts, RAW(0xc0, .config1 = 1), BAD_CONFIG);
}

static void flops_take_a_pair_on_zen(struct kunit *test)
{
	struct x86_facts facts = cpus[ZEN4].facts;

	EXPECT_CODE(ZEN2, RAW(0xff03), 0xff03, 0x15);
	KUNIT_EXPECT_EQ(test, encoding.flags, PMUCTL_ENCODING_PAIRED);
	KUNIT_EXPECT_EQ(test, encoding.config1, 0xf004000ff);
	EXPECT_CODE(ZEN2, RAW(0x10000ff03), 0x10000ff03, 0x3f);
	EXPECT_CODE(K10, RAW(0xff03), 0xff03, 0xf);
	KUNIT_EXPECT_EQ(test, encoding.flags, 0);

	facts.leaf_80000022_ebx = 5;
	KUNIT_EXPECT_EQ(test, encode(facts, RAW(0xff03)), 0);
	KUNIT_EXPECT_EQ(test, encoding.counters, 0x5);
}

static void family_15h_has_constraints(struct kunit *test)
{
	EXPECT_CODE(PILEDRIVER, GENERIC(CPU_CYCLES), 0x76, 0x07);
	EXPECT_CODE(PILEDRIVER, RAW(0xff03), 0xff03, 0x08);
	EXPECT_CODE(PILEDRIVER, RAW(0x01), 0x01, 0x38);
	EXPECT_CODE(PILEDRIVER, RAW(0x2e), 0x2e, 0x09);
	EXPECT_CODE(PILEDRIVER, RAW(0x100000087), 0x100000087, 0x01);
}

static void the_northbridge_is_refused_before_zen(struct kunit *test)
{
	EXPECT_REFUSED(cpus[K10].facts, RAW(0xb8e9), NO_EVENT);
	EXPECT_REFUSED(cpus[PILEDRIVER].facts, RAW(0x4000000e0), NO_EVENT);
	EXPECT_CODE(ZEN1, RAW(0xe9), 0xe9, 0x3f);
}

static void an_unknown_family_has_only_the_lasting_events(struct kunit *test)
{
	struct x86_facts facts = cpus[ZEN5].facts;

	facts.signature = 0xf00f00;
	KUNIT_EXPECT_EQ(test, encode(facts, GENERIC(BRANCH_MISSES)), 0);
	EXPECT_REFUSED(facts, GENERIC(CACHE_MISSES), NO_EVENT);
	EXPECT_REFUSED(facts, RAW(0xff03), UNKNOWN_MODEL);
	KUNIT_EXPECT_EQ(test, encode(facts, RAW(0xff03, .counters = U64_MAX)), 0);
	KUNIT_EXPECT_EQ(test, encoding.counters, 0x15);
}

static void guests_can_be_counted_alone(struct kunit *test)
{
	struct x86_facts facts = cpus[ZEN4].facts;

	facts.leaf_80000001_ecx |= BIT(2);
	KUNIT_ASSERT_EQ(test, encode(facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_HOST)), 0);
	KUNIT_EXPECT_EQ(test, encoding.config, 0x100005300c0);
	KUNIT_EXPECT_EQ(test, encoding.flags, PMUCTL_ENCODING_FILTERED);
	KUNIT_ASSERT_EQ(test, encode(facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_GUEST)), 0);
	KUNIT_EXPECT_EQ(test, encoding.flags, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(real_cpus_have_their_counters),
	KUNIT_CASE(maps_differ_by_generation),
	KUNIT_CASE(codes_have_twelve_bits),
	KUNIT_CASE(flops_take_a_pair_on_zen),
	KUNIT_CASE(family_15h_has_constraints),
	KUNIT_CASE(the_northbridge_is_refused_before_zen),
	KUNIT_CASE(an_unknown_family_has_only_the_lasting_events),
	KUNIT_CASE(guests_can_be_counted_alone),
	{}
};

PMUCTL_SUITE("amd", cases);
