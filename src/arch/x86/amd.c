// SPDX-License-Identifier: GPL-2.0-only
/* AMD's and Hygon's core counters: decodes CPUID, and encodes events. */
#include <kunit/visibility.h>
#include <linux/bitfield.h>
#include <linux/export.h>

#include <asm/cpu.h>

#include "arch/x86/events.h"

#define LEAF_80000001_ECX_SVM	BIT(2)
#define LEAF_80000001_ECX_CORE	BIT(23)
#define LEAF_80000022_EAX_V2	BIT(0)
#define LEAF_80000022_EBX_NR	GENMASK(3, 0)

#define SELECT_HIGH_EVENT	GENMASK_ULL(35, 32)
#define SELECT_GUEST_ONLY	BIT_ULL(40)

/* Flops come too fast for one counter: an odd one, set to merge, extends it. */
#define EVENT_FLOPS		0x003
#define SELECT_MERGE		(SELECT_HIGH_EVENT | X86_SELECT_EVENT | X86_SELECT_ENABLE)
#define EVEN_COUNTERS		0x55555555

struct amd_core {
	const struct x86_mapping *events[2];
	const struct x86_constraint *constraints;
	const u8 *counters_by_unit;	/* by bits 7:4 of the event */
	bool has_pairs;
};

static const struct x86_layout legacy_layout = { 0xc0010000, 0xc0010004, 0, 1 };
static const struct x86_layout core_layout = { 0xc0010200, 0xc0010201, 0, 2 };
static const struct x86_layout v2_layout = {
	0xc0010200, 0xc0010201, 0, 2,
	.control = 0xc0000301, .status = 0xc0000300, .acknowledge = 0xc0000302,
};

static const struct pmuctl_field fields[] = {
	{ "event", X86_SELECT_EVENT | SELECT_HIGH_EVENT }, { "umask", X86_SELECT_UMASK },
	X86_COMMON_FIELDS, {}
};

/* Every family has had these. */
static const struct x86_mapping lasting_events[] = {
	GENERIC(CPU_CYCLES, 0x0076),
	GENERIC(INSTRUCTIONS, 0x00c0),
	GENERIC(BRANCH_INSTRUCTIONS, 0x00c2),
	GENERIC(BRANCH_MISSES, 0x00c3),
	BOTH(BPU, LOAD, 0x00c2, 0x00c3),
	{}
};

static const struct x86_mapping k8_events[] = {
	GENERIC(CACHE_REFERENCES, 0x077d), GENERIC(CACHE_MISSES, 0x077e),
	GENERIC(STALLED_CYCLES_FRONTEND, 0x00d0), GENERIC(STALLED_CYCLES_BACKEND, 0x00d1),
	BOTH(L1D, LOAD, 0x0040, 0x0141), BOTH(L1D, PREFETCH, 0x0267, 0x0167),
	BOTH(L1I, LOAD, 0x0080, 0x0081), CACHE(L1I, PREFETCH, ACCESS, 0x014b),
	BOTH(LL, LOAD, 0x037d, 0x037e), CACHE(LL, STORE, ACCESS, 0x017f),
	BOTH(DTLB, LOAD, 0x0040, 0x0746), BOTH(ITLB, LOAD, 0x0080, 0x0385), {}
};

/* The last two units are the northbridge, where a node's cores would clash. */
static const struct amd_core k8 = {
	.events = { k8_events },
	.counters_by_unit = (const u8[16]) { [0x0 ... 0xd] = 0x3f },
};

static const struct x86_constraint bulldozer_constraints[] = {
	EVENT(0x000, 0x08), EVENTS(0x003, 0x004, 0x08), EVENT(0x00b, 0x08), EVENT(0x00d, 0x08),
	EVENT(0x023, 0x07), EVENT(0x02d, 0x08), EVENT(0x02e, 0x09), EVENT(0x031, REFUSED),
	EVENT(0x043, 0x07), EVENTS(0x045, 0x046, 0x07), EVENTS(0x054, 0x055, 0x07),
	EVENT(0x08f, 0x01), EVENTS(0x0db, 0x0df, 0x3f), EVENTS(0x187, 0x188, 0x01),
	EVENT(0x1c0, 0x38), EVENT(0x1d6, 0x3f), EVENT(0x1d8, 0x3f), {}
};

static const struct amd_core bulldozer = {
	.events = { k8_events },
	.constraints = bulldozer_constraints,
	.counters_by_unit = (const u8[16]) {
		[0x0 ... 0x1] = 0x38, [0x2 ... 0x5] = 0x3f, [0x6 ... 0x9] = 0x07,
		[0xc] = 0x3f, [0xd] = 0x07,
	},
};

static const struct x86_mapping zen_events[] = {
	GENERIC(CACHE_REFERENCES, 0xff60), GENERIC(CACHE_MISSES, 0x0964),
	BOTH(L1D, LOAD, 0x0040, 0xc860), CACHE(L1D, PREFETCH, ACCESS, 0xff5a),
	BOTH(L1I, LOAD, 0x0080, 0x0081), BOTH(DTLB, LOAD, 0xff45, 0xf045),
	BOTH(ITLB, LOAD, 0x0084, 0xff85), {}
};

#define ZEN(...) { .events = { zen_events, MAP(__VA_ARGS__) }, .has_pairs = true }

static const struct amd_core any_zen = { .events = { zen_events }, .has_pairs = true };
static const struct amd_core zen1 = ZEN(GENERIC(STALLED_CYCLES_FRONTEND, 0x0287),
					GENERIC(STALLED_CYCLES_BACKEND, 0x0187));
static const struct amd_core zen2 = ZEN(GENERIC(STALLED_CYCLES_FRONTEND, 0x00a9));
static const struct amd_core zen4 = ZEN(GENERIC(STALLED_CYCLES_FRONTEND, 0x00a9),
					GENERIC(REF_CPU_CYCLES, 0x100000120));

/* The first match holds. */
static const struct {
	u8 first_family, last_family;
	u8 first_model, last_model;
	const struct amd_core *core;
} products[] = {
	{ 0x15, 0x15, 0x00, 0xff, &bulldozer },
	{ 0x0f, 0x16, 0x00, 0xff, &k8 },
	{ 0x17, 0x17, 0x00, 0x2f, &zen1 },
	{ 0x17, 0x17, 0x50, 0x5f, &zen1 },
	{ 0x17, 0x17, 0x30, 0xaf, &zen2 },
	{ 0x17, 0x18, 0x00, 0xff, &any_zen },	/* 0x18 is Hygon's */
	{ 0x19, 0x19, 0x10, 0x1f, &zen4 },
	{ 0x19, 0x19, 0x60, 0xaf, &zen4 },
	{ 0x19, 0x19, 0x00, 0xff, &zen2 },	/* Zen 3 */
	{ 0x1a, 0x1a, 0x00, 0xff, &zen4 },	/* Zen 5 */
};

static const struct amd_core *find_core(unsigned int family, unsigned int model)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(products); i++) {
		if (family >= products[i].first_family && family <= products[i].last_family &&
		    model >= products[i].first_model && model <= products[i].last_model)
			return products[i].core;
	}
	return NULL;
}

static u64 find_code(const struct amd_core *core, const struct pmuctl_event *event)
{
	u64 code = pmuctl_x86_find_code(lasting_events, event);

	if (code || !core)
		return code;
	return pmuctl_x86_find_code(core->events[0], event) ?:
	       pmuctl_x86_find_code(core->events[1], event);
}

static bool is_lasting(u64 code)
{
	for (const struct x86_mapping *mapping = lasting_events; mapping->code; mapping++) {
		if ((code & (X86_SELECT_CODE | SELECT_HIGH_EVENT)) == mapping->code)
			return true;
	}
	return false;
}

static void constrain(const struct x86_model *model, u64 code, struct pmuctl_encoding *encoding)
{
	u32 event = FIELD_GET(SELECT_HIGH_EVENT, code) << 8 | FIELD_GET(X86_SELECT_EVENT, code);
	/* A family that we do not know is a later one. */
	const struct amd_core *core = model->amd ?: &any_zen;

	encoding->counters = model->counters;
	if (core->counters_by_unit) {
		u8 of_unit = core->counters_by_unit[event >> 4 & 0xf];

		encoding->counters &= pmuctl_x86_find_counters(core->constraints, event, 0,
							       of_unit);
	}

	if (core->has_pairs && event == EVENT_FLOPS) {
		encoding->counters &= EVEN_COUNTERS & (model->counters >> 1);
		encoding->flags |= PMUCTL_ENCODING_PAIRED;
		encoding->config1 = SELECT_MERGE;
	}
}

/* The bit for the host would stop the counter whenever KVM has virtualization off. */
static void keep_to_guests(const struct x86_model *model, const struct pmuctl_event *event,
			   struct pmuctl_encoding *encoding)
{
	/* The bit came with family 10h, as the longer numbers did. */
	if (model->runs_guests && model->select_fields & SELECT_HIGH_EVENT &&
	    event->flags & PMUCTL_EVENT_NO_HOST && !(event->flags & PMUCTL_EVENT_HYPERVISOR)) {
		encoding->config |= SELECT_GUEST_ONLY;
		encoding->flags |= PMUCTL_ENCODING_FILTERED;
	}
}

static enum pmuctl_reason encode(const struct x86_model *model, const struct pmuctl_event *event,
				 struct pmuctl_encoding *encoding)
{
	bool raw = event->type == PMUCTL_TYPE_RAW;
	u64 code = raw ? pmuctl_x86_raw_code(event) : find_code(model->amd, event);

	/* A merge would extend its neighbour, whoever that is. */
	if (event->config1 || code & ~model->select_fields ||
	    ((code | X86_SELECT_ENABLE) & SELECT_MERGE) == SELECT_MERGE)
		return PMUCTL_REASON_BAD_CONFIG;
	if (!raw && !code)
		return PMUCTL_REASON_NO_EVENT;
	if (!model->amd && !event->counters && !is_lasting(code))
		return PMUCTL_REASON_UNKNOWN_MODEL;

	constrain(model, code, encoding);
	if (!encoding->counters)
		return PMUCTL_REASON_NO_EVENT;
	pmuctl_x86_begin_encoding(model, event, code, encoding);
	keep_to_guests(model, event, encoding);
	return PMUCTL_REASON_NONE;
}

bool pmuctl_amd_decode(const struct x86_facts *facts, struct x86_model *model)
{
	unsigned int family = x86_family(facts->signature), nr_counters = 4;

	memset(model, 0, sizeof(*model));
	model->name = "cpu";
	model->encode = encode;
	model->fields = fields;
	model->runs_guests = facts->leaf_80000001_ecx & LEAF_80000001_ECX_SVM;
	model->amd = find_core(family, x86_model(facts->signature));
	model->layout = &legacy_layout;
	/* LVTPC does not mask itself, but for some hypervisors' mistake. */
	model->unmask = x86_facts_are_virtual(facts) ? X86_UNMASK_FIRST : X86_UNMASK_NEVER;

	if (facts->leaf_80000001_ecx & LEAF_80000001_ECX_CORE) {
		model->layout = &core_layout;
		nr_counters = 6;
		if (facts->leaf_80000022_eax & LEAF_80000022_EAX_V2) {
			model->layout = &v2_layout;
			nr_counters = FIELD_GET(LEAF_80000022_EBX_NR, facts->leaf_80000022_ebx);
		}
	}
	model->is_assumed = model->layout == &legacy_layout;
	model->reservable = model->layout;
	model->counters = BIT_ULL(nr_counters) - 1;
	model->general_width = 48;
	model->select_fields = X86_SELECT_COMMON | (family >= 0x10 ? SELECT_HIGH_EVENT : 0);
	return family >= 0xf && nr_counters;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_amd_decode);
