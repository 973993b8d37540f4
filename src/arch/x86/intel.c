// SPDX-License-Identifier: GPL-2.0-only
/* Intel's architectural performance monitoring: decodes CPUID, and encodes events. */
#include <kunit/visibility.h>
#include <linux/bitfield.h>
#include <linux/export.h>
#include <linux/minmax.h>

#include "arch/x86/intel_cores.h"

#define LEAF_1_ECX_VMX		BIT(5)
#define LEAF_7_EBX_TSX		(BIT(4) | BIT(11))
#define LEAF_7_EDX_ALWAYS_ABORT	BIT(11)
#define LEAF_7_EDX_FORCE_ABORT	BIT(13)
#define LEAF_7_EDX_HYBRID	BIT(15)
#define LEAF_A_EAX_VERSION	GENMASK(7, 0)
#define LEAF_A_EAX_NR_GENERAL	GENMASK(15, 8)
#define LEAF_A_EAX_WIDTH	GENMASK(23, 16)
#define LEAF_A_EAX_NR_EVENTS	GENMASK(31, 24)
#define LEAF_A_EDX_NR_FIXED	GENMASK(4, 0)
#define LEAF_A_EDX_WIDTH	GENMASK(12, 5)
#define LEAF_A_EDX_NO_ANY	BIT(15)
#define LEAF_23_HAS_COUNTERS	BIT(1)
#define LEAF_23_HAS_EVENTS	BIT(3)
#define LEAF_23_UMASK2		BIT(0)
#define LEAF_23_EQUAL		BIT(1)
#define CAPABILITY_FULL_WIDTH	BIT_ULL(13)

#define SELECT_PIN		BIT_ULL(19)
#define SELECT_ANY_THREAD	BIT_ULL(21)
#define SELECT_IN_TX		BIT_ULL(32)
#define SELECT_CHECKPOINTED	BIT_ULL(33)
#define SELECT_EQUAL		BIT_ULL(36)
#define SELECT_UMASK2		GENMASK_ULL(47, 40)

/* The counters that have addresses before version 6. */
#define OLD_COUNTERS		(GENMASK_ULL(7, 0) | GENMASK_ULL(35, 32))

#define CODE_CYCLES		0x003c
#define CODE_INSTRUCTIONS	0x00c0
#define CODE_PRECISE		0x01c0
/* perf's name for a fixed counter that has no event code. */
#define CODE_FIXED(n)		(((n) + 1) << 8)

#define GLOBAL_REGISTERS	.control = 0x38f, .status = 0x38e, .acknowledge = 0x390

static const struct x86_layout v1_layout = { 0x186, 0xc1, 0, 1 };
static const struct x86_layout narrow_layout = { 0x186, 0xc1, 0x309, 1, GLOBAL_REGISTERS };
static const struct x86_layout wide_layout = { 0x186, 0x4c1, 0x309, 1, GLOBAL_REGISTERS };
static const struct x86_layout v6_layout = { 0x1901, 0x1900, 0x1980, 4, GLOBAL_REGISTERS };

static const struct pmuctl_field fields[] = {
	{ "event", X86_SELECT_EVENT }, { "umask", X86_SELECT_UMASK | SELECT_UMASK2 },
	X86_COMMON_FIELDS, { "pc", SELECT_PIN }, { "any", SELECT_ANY_THREAD },
	{ "in_tx", SELECT_IN_TX }, { "in_tx_cp", SELECT_CHECKPOINTED }, { "eq", SELECT_EQUAL },
	{ "offcore_rsp", .config1 = U64_MAX }, {}
};

/* In the order of CPUID's bits. The later ones were a model's own before they had a bit. */
static const u16 architectural_codes[] = {
	CODE_CYCLES, CODE_INSTRUCTIONS, 0x013c, 0x4f2e, 0x412e, 0x00c4, 0x00c5,
	0x01a4, 0x02a4, 0x0073, 0x019c, 0x02c2, 0x01e4,
};

#define NR_ORIGINAL_EVENTS	7

static const struct x86_mapping architectural_events[] = {
	GENERIC(CPU_CYCLES, CODE_CYCLES),
	GENERIC(INSTRUCTIONS, CODE_INSTRUCTIONS),
	GENERIC(BUS_CYCLES, 0x013c),
	GENERIC(CACHE_REFERENCES, 0x4f2e),
	GENERIC(CACHE_MISSES, 0x412e),
	GENERIC(BRANCH_INSTRUCTIONS, 0x00c4),
	GENERIC(BRANCH_MISSES, 0x00c5),
	GENERIC(REF_CPU_CYCLES, CODE_FIXED(2)),
	{}
};

/* Returns 0 if there is none. An off-core event's question goes in config1. */
static u64 find_code(const struct x86_model *model, const struct pmuctl_event *event,
		     struct pmuctl_encoding *encoding)
{
	const struct intel_core *core = model->intel;
	u64 code = pmuctl_x86_find_code(architectural_events, event), question;

	if (code || !core)
		return code;
	question = pmuctl_x86_find_code(core->offcore.questions, event);
	if (question && !(question & ~core->offcore.fields)) {
		encoding->config1 = question;
		return core->offcore.codes[0];
	}
	return pmuctl_x86_find_code(core->events[0], event) ?:
	       pmuctl_x86_find_code(core->events[1], event);
}

static int architectural_bit(u64 code)
{
	for (unsigned int bit = 0; bit < ARRAY_SIZE(architectural_codes); bit++) {
		if ((code & (X86_SELECT_CODE | SELECT_UMASK2)) == architectural_codes[bit])
			return bit;
	}
	return -1;
}

static bool is_offcore(const struct x86_model *model, u64 code)
{
	const u16 *codes = model->intel ? model->intel->offcore.codes : NULL;

	code &= X86_SELECT_CODE;
	return codes && codes[0] && (code == codes[0] || code == codes[1]);
}

/* A fixed counter has none of a select's other fields. */
static u64 fixed_counter_for(u64 code)
{
	if (code == CODE_INSTRUCTIONS)
		return X86_FIXED(0);
	if (code == CODE_CYCLES)
		return X86_FIXED(1);
	for (unsigned int n = 0; n < X86_NR_COUNTERS - X86_FIRST_FIXED; n++) {
		if (code == CODE_FIXED(n))
			return X86_FIXED(n);
	}
	return 0;
}

static u64 general_counters_for(const struct x86_model *model, u64 code)
{
	u8 event = FIELD_GET(X86_SELECT_EVENT, code), umask = FIELD_GET(X86_SELECT_UMASK, code);
	u64 counters = X86_GENERAL;

	if (!event || (model->leaks_to_sibling && event >= 0xd0 && event <= 0xd3))
		return 0;
	/* With a counter mask, precise instructions are another event with other counters. */
	if ((code & X86_SELECT_CODE) == CODE_PRECISE && code & X86_SELECT_CMASK)
		return 0;
	/* Each extra register goes with one counter, so that it needs no assignment. */
	if (is_offcore(model, code))
		counters = model->offcore_codes[0] ? 0x3 : 0;
	else if (model->intel)
		counters = pmuctl_x86_find_counters(model->intel->constraints, event, umask,
						    counters);
	return code & SELECT_CHECKPOINTED ? counters & BIT_ULL(2) : counters;
}

static enum pmuctl_reason check_code(const struct x86_model *model,
				     const struct pmuctl_event *event, u64 code, u64 question)
{
	int bit = architectural_bit(code);
	bool is_present = bit >= 0 && model->events & BIT(bit);

	if (code & ~model->select_fields ||
	    (code & SELECT_ANY_THREAD && code & (SELECT_IN_TX | SELECT_CHECKPOINTED)))
		return PMUCTL_REASON_BAD_CONFIG;
	if (!is_present && bit >= 0 && bit < NR_ORIGINAL_EVENTS)
		return PMUCTL_REASON_NO_EVENT;
	if (!is_present && !model->intel && !event->counters && code & X86_SELECT_EVENT)
		return PMUCTL_REASON_UNKNOWN_MODEL;
	if (is_offcore(model, code) ? !question || question & ~model->intel->offcore.fields :
				      question)
		return PMUCTL_REASON_BAD_CONFIG;
	/* The interrupt would abort the transaction, and the count go back. */
	if (code & SELECT_CHECKPOINTED && event->period)
		return PMUCTL_REASON_NO_SAMPLING;
	return PMUCTL_REASON_NONE;
}

static void limit_period(const struct x86_model *model, u64 code, struct pmuctl_encoding *encoding)
{
	const struct intel_core *core = model->intel;

	if (model->narrow_writes)
		encoding->max_period = S32_MAX;
	if (!core)
		return;

	encoding->min_period = max_t(u32, encoding->min_period, core->min_period);
	if ((code & X86_SELECT_EVENT) != CODE_INSTRUCTIONS)
		return;
	if (core->errata & INTEL_LONG_PERIODS)
		encoding->min_period = 128;
	if (core->errata & INTEL_ROUND_PERIODS)
		encoding->period_mask = 64 - 1;
}

static enum pmuctl_reason encode(const struct x86_model *model, const struct pmuctl_event *event,
				 struct pmuctl_encoding *encoding)
{
	enum pmuctl_reason reason;
	u64 code;

	if (event->config1 && event->type != PMUCTL_TYPE_RAW)
		return PMUCTL_REASON_BAD_CONFIG;

	if (event->type == PMUCTL_TYPE_RAW) {
		code = pmuctl_x86_raw_code(event);
		encoding->config1 = event->config1;
	} else {
		code = find_code(model, event, encoding);
	}
	reason = check_code(model, event, code, encoding->config1);
	if (reason)
		return reason;

	encoding->counters = (general_counters_for(model, code) | fixed_counter_for(code)) &
			     x86_usable_counters(model);
	if (!encoding->counters)
		return PMUCTL_REASON_NO_EVENT;
	if (code & (SELECT_ANY_THREAD | SELECT_PIN))
		encoding->flags |= PMUCTL_ENCODING_SHARED;
	pmuctl_x86_begin_encoding(model, event, code, encoding);
	limit_period(model, code, encoding);
	return PMUCTL_REASON_NONE;
}

static u64 first_bits(unsigned int nr)
{
	return BIT_ULL(min(nr, 32U)) - 1;
}

static bool is_plausible_width(u8 width)
{
	return width >= 32 && width <= 64;
}

static void decode_counters(const struct x86_facts *facts, u8 version, struct x86_model *model)
{
	u64 general = first_bits(FIELD_GET(LEAF_A_EAX_NR_GENERAL, facts->leaf_a.eax));
	u64 fixed = first_bits(FIELD_GET(LEAF_A_EDX_NR_FIXED, facts->leaf_a.edx));

	if (version >= 5)
		fixed |= facts->leaf_a.ecx;
	/* On a hybrid, leaf 0xa tells only what all its cores have. */
	if (facts->leaf_23.subleaves & LEAF_23_HAS_COUNTERS) {
		general = facts->leaf_23.general;
		fixed = facts->leaf_23.fixed;
	}
	/* Microcode uses counter 3 during transactions. */
	if ((facts->leaf_7_edx & (LEAF_7_EDX_FORCE_ABORT | LEAF_7_EDX_ALWAYS_ABORT)) ==
	    LEAF_7_EDX_FORCE_ABORT)
		general &= ~BIT_ULL(3);

	model->general_width = FIELD_GET(LEAF_A_EAX_WIDTH, facts->leaf_a.eax);
	model->fixed_width = FIELD_GET(LEAF_A_EDX_WIDTH, facts->leaf_a.edx);
	if (version < 2 || !is_plausible_width(model->fixed_width))
		fixed = 0;
	if (!fixed)
		model->fixed_width = 0;
	model->counters = (general | fixed << X86_FIRST_FIXED) &
			  (version >= 6 ? GENMASK_ULL(X86_NR_COUNTERS - 1, 0) : OLD_COUNTERS);
}

static u32 decode_events(const struct x86_facts *facts)
{
	if (facts->leaf_23.subleaves & LEAF_23_HAS_EVENTS)
		return facts->leaf_23.events;
	/* Here a bit that is set means that the event is missing. */
	return ~facts->leaf_a.ebx & first_bits(FIELD_GET(LEAF_A_EAX_NR_EVENTS, facts->leaf_a.eax));
}

static u64 decode_fields(const struct x86_facts *facts, u8 version)
{
	bool has_any_thread = version >= 3 && !(facts->leaf_a.edx & LEAF_A_EDX_NO_ANY);

	return X86_SELECT_COMMON | SELECT_PIN | (has_any_thread ? SELECT_ANY_THREAD : 0) |
	       (facts->leaf_7_ebx & LEAF_7_EBX_TSX ? SELECT_IN_TX | SELECT_CHECKPOINTED : 0) |
	       (facts->leaf_23.fields & LEAF_23_UMASK2 ? SELECT_UMASK2 : 0) |
	       (facts->leaf_23.fields & LEAF_23_EQUAL ? SELECT_EQUAL : 0);
}

static void decode_layout(const struct x86_facts *facts, u8 version, struct x86_model *model)
{
	if (version >= 6) {
		model->layout = &v6_layout;
		/* The kernel does not arbitrate these addresses. perf puts cycles here. */
		model->lease_counter = model->counters & X86_FIXED(1) ?:
				       model->counters & -model->counters;
	} else if (version >= 2 && facts->capabilities & CAPABILITY_FULL_WIDTH) {
		model->layout = &wide_layout;
	} else {
		model->layout = version >= 2 ? &narrow_layout : &v1_layout;
		model->narrow_writes = true;
	}
	model->reservable = &v1_layout;
}

static const char *decode_name(const struct x86_facts *facts)
{
	if (!(facts->leaf_7_edx & LEAF_7_EDX_HYBRID))
		return "cpu";
	if (pmuctl_intel_is_third_kind(facts))
		return "cpu_lowpower";
	return intel_is_atom(facts) ? "cpu_atom" : "cpu_core";
}

static void adopt_core(const struct x86_facts *facts, struct x86_model *model)
{
	const struct intel_core *core = pmuctl_intel_find_core(facts);

	model->intel = core;
	if (!core)
		return;
	model->unmask = core->unmask;
	model->leaks_to_sibling = core->errata & INTEL_LEAKS_TO_SIBLING && facts->has_siblings;
	model->needs_flush = core->errata & INTEL_NEEDS_FLUSH && model->layout->control;
	if (facts->has_offcore_msrs)
		memcpy(model->offcore_codes, core->offcore.codes, sizeof(model->offcore_codes));
}

/* A version above 6 is driven as version 6. */
bool pmuctl_intel_decode(const struct x86_facts *facts, struct x86_model *model)
{
	u8 version = FIELD_GET(LEAF_A_EAX_VERSION, facts->leaf_a.eax);

	memset(model, 0, sizeof(*model));
	model->name = decode_name(facts);
	model->encode = encode;
	model->fields = fields;
	model->runs_guests = facts->leaf_1_ecx & LEAF_1_ECX_VMX;
	model->masks_lvtpc = true;
	model->events = decode_events(facts);
	model->select_fields = decode_fields(facts, version);
	decode_counters(facts, version, model);
	decode_layout(facts, version, model);
	adopt_core(facts, model);
	return version && x86_usable_counters(model) & X86_GENERAL &&
	       is_plausible_width(model->general_width);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_intel_decode);
