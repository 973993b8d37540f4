// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPUID values are those of real CPUs, model-transcribed from the dumps that
 * InstLatx64 and libcpuid publish. Codes are from Intel's event lists.
 */
#define DECODE pmuctl_intel_decode
#include "x86_suite.h"

#define FULL_WIDTH	.capabilities = 0x2000, .has_offcore_msrs = true
#define LEAF_23(...)	.leaf_23 = { __VA_ARGS__ }
#define FIXED(bits)	((u64)(bits) << 32)

enum cpu {
	YONAH, MEROM, PENRYN, BONNELL, NEHALEM, WESTMERE, SANDY_BRIDGE, IVY_BRIDGE, HASWELL,
	BROADWELL, SKYLAKE, CASCADE_LAKE, SILVERMONT, TREMONT, ICE_LAKE, ICE_LAKE_SERVER,
	TIGER_LAKE, SAPPHIRE_RAPIDS, ALDER_LAKE_P, ALDER_LAKE_E, METEOR_LAKE_P, METEOR_LAKE_E,
	SIERRA_FOREST, GRANITE_RAPIDS, LUNAR_LAKE_P, LUNAR_LAKE_E, ARROW_LAKE_H_P,
	ARROW_LAKE_H_LP_E, PANTHER_LAKE_P, PANTHER_LAKE_E, BARTLETT_LAKE,
};

/* The dumps have no MSRs: FULL_WIDTH stands for what Sandy Bridge and its successors have. */
static const struct {
	struct x86_facts facts;
	const char *name;
	u64 counters;
	u8 width;
} cpus[] = {
	[YONAH] = {
		{ 0x6e8, 0xc1a9, 0, 0, { 0x07280201, 0, 0, 0 } },
		"cpu", 0x3, 40 },
	[MEROM] = {
		{ 0x6f6, 0xe3bd, 0, 0, { 0x07280202, 0, 0, 0 } },
		"cpu", 0x3, 40 },
	[PENRYN] = {
		{ 0x10676, 0x8e3bd, 0, 0, { 0x07280202, 0, 0, 0x503 } },
		"cpu", 0x3 | FIXED(0x7), 40 },
	[BONNELL] = {
		{ 0x106c2, 0x40c39d, 0, 0, { 0x07280203, 0, 0, 0x2501 } },
		"cpu", 0x3 | FIXED(0x1), 40 },
	[NEHALEM] = {
		{ 0x106a4, 0x98e3bd, 0, 0, { 0x07300403, 0x40, 0, 0x603 } },
		"cpu", 0xf | FIXED(0x7), 48 },
	[WESTMERE] = {
		{ 0x20652, 0x298e3ff, 0, 0, { 0x07300403, 0x4, 0, 0x603 } },
		"cpu", 0xf | FIXED(0x7), 48 },
	[SANDY_BRIDGE] = {
		{ 0x206a7, 0x1f9ae3bf, 0, 0, { 0x07300403, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[IVY_BRIDGE] = {
		{ 0x306a9, 0x7f9ae3bf, 0x281, 0, { 0x07300803, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0x7), 48 },
	[HASWELL] = {
		{ 0x306c3, 0x7fdafbbf, 0x27ab, 0, { 0x07300403, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[BROADWELL] = {
		{ 0x406f1, 0x7ffefbbf, 0x21cbfbb, 0, { 0x07300403, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[SKYLAKE] = {
		{ 0x406e3, 0x7ffafbbf, 0x29c67af, 0, { 0x07300404, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[CASCADE_LAKE] = {
		{ 0x50656, 0x7ffefbff, 0xd39ffffb, 0xbc000400, { 0x07300404, 0, 0, 0x603 },
		  FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[SILVERMONT] = {
		{ 0x30673, 0x43d8e3bf, 0x2282, 0, { 0x07280203, 0, 0, 0x4503 },
		  FULL_WIDTH },
		"cpu", 0x3 | FIXED(0x7), 40 },
	[TREMONT] = {
		{ 0x906c0, 0x4ff8ebbf, 0x2394a2c3, 0xfc000400, { 0x07300405, 0, 0x7, 0x8603 },
		  0x20000000, FULL_WIDTH },
		"cpu", 0xf | FIXED(0x7), 48 },
	[ICE_LAKE] = {
		{ 0x706e5, 0x7ffafbbf, 0xf2bf27ef, 0xbc000410, { 0x08300805, 0, 0xf, 0x8604 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
	[ICE_LAKE_SERVER] = {
		{ 0x606a6, 0x7ffefbff, 0xf3bfbfff, 0xbc040412, { 0x08300805, 0, 0xf, 0x8604 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
	[TIGER_LAKE] = {
		{ 0x806c1, 0x7ffafbbf, 0xf3bfa7eb, 0xfc100510, { 0x08300805, 0, 0xf, 0x8604 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
	[SAPPHIRE_RAPIDS] = {
		{ 0x806f8, 0x7ffefbff, 0xf3bfbffb, 0xffdd4430, { 0x08300805, 0, 0xf, 0x8604 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
	[ALDER_LAKE_P] = {
		{ 0x906a4, 0x7ffafbbf, 0x239c27eb, 0xfc18c410, { 0x07300605, 0, 0x7, 0x8603 },
		  0x40000001, FULL_WIDTH },
		"cpu_core", 0x3f | FIXED(0x7), 48 },
	[ALDER_LAKE_E] = {
		{ 0x906a4, 0x7ffafbbf, 0x239c27eb, 0xfc18c410, { 0x07300605, 0, 0x7, 0x8603 },
		  0x20000001, FULL_WIDTH },
		"cpu_atom", 0x3f | FIXED(0x7), 48 },
	[METEOR_LAKE_P] = {
		{ 0xa06a4, 0x7ffafbff, 0x239c27eb, 0xfc18c410, { 0x07300805, 0, 0x7, 0x8603 },
		  0x40000002, LEAF_23(0xb, 0, 0xff, 0xf, 0xdff), FULL_WIDTH },
		"cpu_core", 0xff | FIXED(0xf), 48 },
	[METEOR_LAKE_E] = {
		{ 0xa06a4, 0x7ffafbff, 0x239c27eb, 0xfc18c410, { 0x07300805, 0, 0x7, 0x8603 },
		  0x20000002, LEAF_23(0xb, 0, 0xff, 0x7, 0x7f), FULL_WIDTH },
		"cpu_atom", 0xff | FIXED(0x7), 48 },
	[SIERRA_FOREST] = {
		{ 0xa06f3, 0x7ffefbff, 0x239cb7ef, 0xfc1c4432, { 0x07300805, 0, 0x7, 0x8603 },
		  0x20000002, LEAF_23(0xb, 0, 0xff, 0x7, 0x7f), FULL_WIDTH },
		"cpu", 0xff | FIXED(0x7), 48 },
	[GRANITE_RAPIDS] = {
		{ 0xa06d1, 0x7ffefbff, 0xf3bfbffb, 0xffdd4430, { 0x08300805, 0, 0xf, 0x8604 },
		  0x40000002, LEAF_23(0xb, 0, 0xff, 0xf, 0xdff), FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
	[LUNAR_LAKE_P] = {
		{ 0xb06d1, 0x7ffafbff, 0x239ca7eb, 0xfc1cc430, { 0x0d300806, 0x280, 0x7, 0x8603 },
		  0x40000003, LEAF_23(0xb, 0x3, 0x3ff, 0xf, 0x1dff), FULL_WIDTH },
		"cpu_core", 0x3ff | FIXED(0xf), 48 },
	[LUNAR_LAKE_E] = {
		{ 0xb06d1, 0x7ffafbff, 0x239ca7eb, 0xfc1cc430, { 0x0d300806, 0x280, 0x7, 0x8603 },
		  0x20000003, LEAF_23(0xf, 0x3, 0xff, 0x77, 0x1f7f), FULL_WIDTH },
		"cpu_atom", 0xff | FIXED(0x77), 48 },
	[ARROW_LAKE_H_P] = {
		{ 0xc0652, 0x7ffafbff, 0x239c27eb, 0xfc1cc430, { 0x07300805, 0, 0x7, 0x8603 },
		  0x40000003, LEAF_23(0xb, 0x3, 0x3ff, 0xf, 0x1dff), FULL_WIDTH },
		"cpu_core", 0xff | FIXED(0xf), 48 },
	[ARROW_LAKE_H_LP_E] = {
		{ 0xc0652, 0x7ffafbff, 0x239c27eb, 0xfc1cc430, { 0x07300805, 0, 0x7, 0x8603 },
		  0x20000002, LEAF_23(0xb, 0, 0xff, 0x7, 0x7f), FULL_WIDTH },
		"cpu_lowpower", 0xff | FIXED(0x7), 48 },
	[PANTHER_LAKE_P] = {
		{ 0xc06c3, 0x7ffafbff, 0x239ca7eb, 0xfc18c430, { 0x0d300806, 0x280, 0x7, 0x8603 },
		  0x40000004, LEAF_23(0x3b, 0x3, 0x3ff, 0xf, 0x1dff), FULL_WIDTH },
		"cpu_core", 0x3ff | FIXED(0xf), 48 },
	[PANTHER_LAKE_E] = {
		{ 0xc06c3, 0x7ffafbff, 0x239ca7eb, 0xfc18c430, { 0x0d300806, 0x280, 0x7, 0x8603 },
		  0x20000004, LEAF_23(0x3f, 0x3, 0xff, 0x77, 0x1f7f), FULL_WIDTH },
		"cpu_atom", 0xff | FIXED(0x77), 48 },
	[BARTLETT_LAKE] = {
		{ 0xd0670, 0x7ffafbff, 0x239c27eb, 0xfc1c4410, { 0x08300805, 0, 0xf, 0x8604 },
		  FULL_WIDTH },
		"cpu", 0xff | FIXED(0xf), 48 },
};

static void real_cpus_have_their_counters(struct kunit *test)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(cpus); i++) {
		KUNIT_ASSERT_TRUE_MSG(test, pmuctl_intel_decode(&cpus[i].facts, &model), "%u", i);
		KUNIT_EXPECT_STREQ_MSG(test, model.name, cpus[i].name, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.counters, cpus[i].counters, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.general_width, cpus[i].width, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, model.fixed_width,
				    cpus[i].counters >> 32 ? cpus[i].width : 0, "%u", i);
		KUNIT_EXPECT_EQ_MSG(test, !model.intel, i == BARTLETT_LAKE, "%u", i);
	}
}

static void each_version_has_its_registers(struct kunit *test)
{
	static const struct {
		enum cpu cpu;
		u32 select, counter, control;
		u64 max_period;
		enum x86_unmask unmask;
	} cases[] = {
		{ YONAH, 0x186, 0xc1, 0, 0x7fffffff, X86_UNMASK_FIRST },
		{ PENRYN, 0x186, 0xc1, 0x38f, 0x7fffffff, X86_UNMASK_FIRST },
		{ SKYLAKE, 0x186, 0x4c1, 0x38f, 0, X86_UNMASK_LAST },
		{ ALDER_LAKE_E, 0x186, 0x4c1, 0x38f, 0, X86_UNMASK_BEFORE_RESTART },
		{ PANTHER_LAKE_P, 0x1901, 0x1900, 0x38f, 0, X86_UNMASK_LAST },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_ASSERT_EQ(test, encode(cpus[cases[i].cpu].facts, GENERIC(CPU_CYCLES)), 0);
		KUNIT_EXPECT_EQ(test, model.layout->select, cases[i].select);
		KUNIT_EXPECT_EQ(test, model.layout->counter, cases[i].counter);
		KUNIT_EXPECT_EQ(test, model.layout->control, cases[i].control);
		KUNIT_EXPECT_EQ(test, encoding.max_period, cases[i].max_period);
		KUNIT_EXPECT_EQ(test, model.unmask, cases[i].unmask);
	}
}

static void odd_cpuid_gets_the_safe_subset(struct kunit *test)
{
	struct x86_facts facts = cpus[SKYLAKE].facts;

	facts.leaf_7_edx |= BIT(13);		/* TSX force-abort */
	KUNIT_EXPECT_EQ(test, encode(facts, GENERIC(BRANCH_MISSES)), 0);
	KUNIT_EXPECT_EQ(test, encoding.counters, 0x7);
	facts.leaf_a.edx = 0x601;		/* a guest with one fixed counter */
	EXPECT_REFUSED(facts, GENERIC(REF_CPU_CYCLES), NO_EVENT);
	facts.leaf_a.eax = 0x02300404;		/* and two events */
	EXPECT_REFUSED(facts, GENERIC(CACHE_MISSES), NO_EVENT);
	facts.leaf_a.eax = 0;
	EXPECT_REFUSED(facts, GENERIC(CPU_CYCLES), NO_PMU);

	facts = cpus[PANTHER_LAKE_P].facts;
	facts.leaf_a.eax += 3;			/* version 9 */
	KUNIT_EXPECT_EQ(test, encode(facts, GENERIC(INSTRUCTIONS)), 0);

	facts = cpus[ALDER_LAKE_P].facts;	/* in a guest that is not told its kind of core */
	facts.leaf_1_ecx |= BIT(31);
	facts.leaf_1a_eax = 0;
	EXPECT_REFUSED(facts, RAW(0x0148), UNKNOWN_MODEL);
}

static void generic_events_take_fixed_counters_too(struct kunit *test)
{
	EXPECT_CODE(MEROM, GENERIC(INSTRUCTIONS), 0xc0, 0x3);
	EXPECT_CODE(PENRYN, GENERIC(INSTRUCTIONS), 0xc0, 0x3 | FIXED(1));
	EXPECT_CODE(ICE_LAKE, GENERIC(CPU_CYCLES), 0x3c, 0xff | FIXED(2));
	EXPECT_CODE(ICE_LAKE, GENERIC(REF_CPU_CYCLES), 0x300, FIXED(4));
	EXPECT_CODE(ICE_LAKE, RAW(0x400), 0x400, FIXED(8));
	EXPECT_CODE(ICE_LAKE, RAW(0x010000c0), 0x010000c0, 0xff);
	EXPECT_CODE(LUNAR_LAKE_E, RAW(0x500), 0x500, FIXED(0x10));
	/* There, the lease has the fixed counter. */
	EXPECT_CODE(LUNAR_LAKE_P, GENERIC(CPU_CYCLES), 0x3c, 0x3ff);
	EXPECT_CODE(SANDY_BRIDGE, GENERIC(STALLED_CYCLES_FRONTEND), 0x0180010e, 0xf);
}

static void missing_events_are_refused(struct kunit *test)
{
	EXPECT_REFUSED(cpus[NEHALEM].facts, GENERIC(BRANCH_MISSES), NO_EVENT);
	EXPECT_REFUSED(cpus[NEHALEM].facts, RAW(0xc5), NO_EVENT);
	EXPECT_REFUSED(cpus[WESTMERE].facts, GENERIC(BUS_CYCLES), NO_EVENT);
	EXPECT_CODE(WESTMERE, GENERIC(REF_CPU_CYCLES), 0x300, FIXED(4));
	EXPECT_REFUSED(cpus[SKYLAKE].facts, GENERIC(STALLED_CYCLES_BACKEND), NO_EVENT);
	EXPECT_REFUSED(cpus[SKYLAKE].facts, RAW(0x400), NO_EVENT);
	EXPECT_REFUSED(cpus[LUNAR_LAKE_E].facts, RAW(0x400), NO_EVENT);
	/* A top-down metric, load latency and a front-end filter need other registers. */
	EXPECT_REFUSED(cpus[ICE_LAKE].facts, RAW(0x8000), NO_EVENT);
	EXPECT_REFUSED(cpus[ICE_LAKE].facts, RAW(0x01cd), NO_EVENT);
	EXPECT_REFUSED(cpus[GRANITE_RAPIDS].facts, RAW(0x03c6), NO_EVENT);
}

static void an_unknown_model_has_only_architectural_events(struct kunit *test)
{
	EXPECT_CODE(BARTLETT_LAKE, GENERIC(CACHE_MISSES), 0x412e, 0xff);
	EXPECT_CODE(BARTLETT_LAKE, RAW(0x018000c4), 0x018000c4, 0xff);
	EXPECT_CODE(BARTLETT_LAKE, RAW(0x01a4), 0x01a4, 0xff);
	EXPECT_REFUSED(cpus[BARTLETT_LAKE].facts, RAW(0x81d0), UNKNOWN_MODEL);
	EXPECT_REFUSED(cpus[BARTLETT_LAKE].facts, CACHE(L1D, LOAD, ACCESS), NO_EVENT);
}

static void events_keep_to_their_counters(struct kunit *test)
{
	struct x86_facts facts = cpus[HASWELL].facts;

	EXPECT_CODE(PENRYN, RAW(0x0012), 0x0012, 0x2);
	EXPECT_CODE(NEHALEM, CACHE(L1D, LOAD, MISS), 0x0151, 0x3);
	EXPECT_CODE(IVY_BRIDGE, RAW(0x0148), 0x0148, 0x4);
	EXPECT_CODE(IVY_BRIDGE, CACHE(DTLB, LOAD, MISS), 0x8108, 0xff);
	EXPECT_CODE(IVY_BRIDGE, CACHE(DTLB, LOAD, ACCESS), 0x81d0, 0xf);
	EXPECT_CODE(TIGER_LAKE, CACHE(L1D, LOAD, MISS), 0x0151, 0xf);
	EXPECT_CODE(TIGER_LAKE, RAW(0x040004a3), 0x040004a3, 0xff);
	EXPECT_CODE(SAPPHIRE_RAPIDS, RAW(0x04a4), 0x04a4, 0x1);
	EXPECT_CODE(SAPPHIRE_RAPIDS, RAW(0x060006a3), 0x060006a3, 0xf);
	EXPECT_REFUSED(cpus[SKYLAKE].facts, RAW(0x0a8001c0), NO_EVENT);
	EXPECT_CODE(METEOR_LAKE_P, CACHE(L1D, LOAD, ACCESS), 0x81d0, 0xf);
	EXPECT_CODE(METEOR_LAKE_E, CACHE(L1D, LOAD, ACCESS), 0x81d0, 0xff);
	EXPECT_CODE(PANTHER_LAKE_P, RAW(0x01b1), 0x01b1, 0x8);

	EXPECT_CODE(HASWELL, RAW(0x01d1), 0x01d1, 0xf);
	facts.has_siblings = true;
	EXPECT_REFUSED(facts, RAW(0x01d1), NO_EVENT);
}

static void off_core_events_carry_a_question(struct kunit *test)
{
	struct x86_facts facts = cpus[SKYLAKE].facts;

	EXPECT_CODE(SAPPHIRE_RAPIDS, CACHE(LL, LOAD, MISS), 0x012a, 0x3);
	KUNIT_EXPECT_EQ(test, encoding.config1, 0x3fbfc00001);
	KUNIT_EXPECT_EQ(test, model.offcore_codes[1], 0x012b);
	EXPECT_CODE(ALDER_LAKE_E, CACHE(LL, STORE, MISS), 0x01b7, 0x3);
	KUNIT_EXPECT_EQ(test, encoding.config1, 0x3f84400002);
	KUNIT_EXPECT_EQ(test, model.offcore_codes[1], 0x02b7);
	EXPECT_CODE(SKYLAKE, RAW(0x01bb, .config1 = 0x10001), 0x01bb, 0x3);

	EXPECT_REFUSED(facts, RAW(0x01b7), BAD_CONFIG);
	EXPECT_REFUSED(facts, RAW(0x01b7, .config1 = BIT_ULL(40)), BAD_CONFIG);
	EXPECT_REFUSED(facts, RAW(0x00c0, .config1 = 1), BAD_CONFIG);
	EXPECT_REFUSED(cpus[NEHALEM].facts, RAW(0x01b7), NO_EVENT);
	EXPECT_REFUSED(cpus[SANDY_BRIDGE].facts, CACHE(LL, LOAD, MISS), NO_EVENT);
	facts.has_offcore_msrs = false;
	EXPECT_REFUSED(facts, CACHE(LL, LOAD, ACCESS), NO_EVENT);
}

static void fields_are_those_that_the_cpu_has(struct kunit *test)
{
	EXPECT_CODE(YONAH, RAW(0xff8400c4), 0xff8400c4, 0x3);
	KUNIT_EXPECT_EQ(test, encoding.flags, 0);
	EXPECT_CODE(SKYLAKE, RAW(0x20003c), 0x20003c, 0xf);
	KUNIT_EXPECT_EQ(test, encoding.flags, PMUCTL_ENCODING_SHARED);
	EXPECT_REFUSED(cpus[PENRYN].facts, RAW(0x20003c), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ICE_LAKE].facts, RAW(0x20003c), BAD_CONFIG);

	EXPECT_CODE(CASCADE_LAKE, RAW(0x30000003c), 0x30000003c, 0x4);
	EXPECT_REFUSED(cpus[CASCADE_LAKE].facts, RAW(0x20000003c, .period = 9999), NO_SAMPLING);
	EXPECT_REFUSED(cpus[SKYLAKE].facts, RAW(0x10000003c), BAD_CONFIG);
	EXPECT_CODE(LUNAR_LAKE_P, RAW(0x011001000010), 0x011001000010, 0x3ff);
	EXPECT_REFUSED(cpus[METEOR_LAKE_P].facts, RAW(0x010000000010), BAD_CONFIG);

	/* The event's modes win over those in its code. */
	encode(cpus[SKYLAKE].facts, RAW(0x5300c0, .flags = PMUCTL_EVENT_NO_KERNEL));
	KUNIT_EXPECT_EQ(test, encoding.config, 0x5100c0);
	encode(cpus[SKYLAKE].facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_USER));
	KUNIT_EXPECT_EQ(test, encoding.config, 0x5200c0);
}

static void errata_bound_the_period(struct kunit *test)
{
	static const struct {
		enum cpu cpu;
		u32 code, least, mask;
	} cases[] = {
		{ SKYLAKE, 0xc0, 2 }, { NEHALEM, 0x3c, 32 }, { HASWELL, 0x3c, 32 },
		{ HASWELL, 0x1c0, 128 }, { BROADWELL, 0x3c, 2 }, { BROADWELL, 0xc0, 128, 0x3f },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_ASSERT_EQ(test, encode(cpus[cases[i].cpu].facts, RAW(cases[i].code)), 0);
		KUNIT_EXPECT_EQ(test, encoding.min_period, cases[i].least);
		KUNIT_EXPECT_EQ(test, encoding.period_mask, cases[i].mask);
	}
}

static void a_mask_of_counters_lifts_only_the_unknown_model(struct kunit *test)
{
	const struct x86_facts unknown = cpus[BARTLETT_LAKE].facts;

	EXPECT_REFUSED(unknown, RAW(0x01d1), UNKNOWN_MODEL);
	KUNIT_EXPECT_EQ(test, encode(unknown, RAW(0x01d1, .counters = 0xf)), 0);
	EXPECT_REFUSED(unknown, RAW(0x012a, .config1 = 1, .counters = 0xf), BAD_CONFIG);
	EXPECT_REFUSED(unknown, RAW(BIT_ULL(63) | 0x01d1, .counters = 0xf), BAD_CONFIG);
	EXPECT_REFUSED(cpus[ICE_LAKE].facts, RAW(0x01cd, .counters = 0xff), NO_EVENT);
}

static void guests_are_left_out_only_where_none_can_run(struct kunit *test)
{
	struct x86_facts facts = cpus[ICE_LAKE].facts;

	KUNIT_ASSERT_EQ(test, encode(facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_GUEST)), 0);
	KUNIT_EXPECT_EQ(test, encoding.flags, 0);
	facts.leaf_1_ecx &= ~BIT(5);
	KUNIT_ASSERT_EQ(test, encode(facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_GUEST)), 0);
	KUNIT_EXPECT_EQ(test, encoding.flags, PMUCTL_ENCODING_FILTERED);
	KUNIT_ASSERT_EQ(test, encode(facts, RAW(0xc0, .flags = PMUCTL_EVENT_NO_HOST)), 0);
	KUNIT_EXPECT_EQ(test, encoding.flags, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(real_cpus_have_their_counters),
	KUNIT_CASE(each_version_has_its_registers),
	KUNIT_CASE(odd_cpuid_gets_the_safe_subset),
	KUNIT_CASE(generic_events_take_fixed_counters_too),
	KUNIT_CASE(missing_events_are_refused),
	KUNIT_CASE(an_unknown_model_has_only_architectural_events),
	KUNIT_CASE(events_keep_to_their_counters),
	KUNIT_CASE(off_core_events_carry_a_question),
	KUNIT_CASE(fields_are_those_that_the_cpu_has),
	KUNIT_CASE(errata_bound_the_period),
	KUNIT_CASE(a_mask_of_counters_lifts_only_the_unknown_model),
	KUNIT_CASE(guests_are_left_out_only_where_none_can_run),
	{}
};

PMUCTL_SUITE("intel", cases);
