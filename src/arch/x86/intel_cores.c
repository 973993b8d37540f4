// SPDX-License-Identifier: GPL-2.0-only
/*
 * Intel's cores, from Intel's published event lists and from what Linux knows.
 * Events that need a register which we do not program are refused: load latency,
 * front-end and snoop filters, and off-core where two threads share the register.
 */
#include <asm/cpu.h>

#include "arch/x86/intel_cores.h"

#define ARROW_LAKE_H		0xc5
#define TYPE_CRESTMONT		0x20000002

#define BRANCHES	BOTH(BPU, LOAD, 0x00c4, 0x00c5)
#define LOADS_AND_STORES(cache, loads, stores) \
	CACHE(cache, LOAD, ACCESS, loads), CACHE(cache, STORE, ACCESS, stores)
#define MISSES(cache, loads, stores) \
	CACHE(cache, LOAD, MISS, loads), CACHE(cache, STORE, MISS, stores)
#define RETIRED_ACCESSES \
	LOADS_AND_STORES(L1D, 0x81d0, 0x82d0), LOADS_AND_STORES(DTLB, 0x81d0, 0x82d0)
/* Cycles in which this event did not occur. */
#define STALLS(end, code) \
	GENERIC(STALLED_CYCLES_##end, (code) | X86_SELECT_INVERT | 1 << 24)

/* The last level's questions. Bit 0 asks for reads, and bit 1 for writes. */
#define LAST_LEVEL(cache, access, miss) \
	BOTH(cache, LOAD, (access) | 1, (miss) | 1), BOTH(cache, STORE, (access) | 2, (miss) | 2)
#define ANY_RESPONSE	0x10000

static const struct x86_constraint yonah_constraints[] = {
	EVENTS(0x11, 0x13, 0x2), EVENT(0x14, 0x1), EVENT(0x19, 0x2), EVENT(0xc1, 0x1), {}
};

static const struct intel_core yonah = {
	.constraints = yonah_constraints,
	.unmask = X86_UNMASK_FIRST,
};

static const struct x86_constraint core2_constraints[] = {
	EVENT(0x10, 0x1), EVENTS(0x11, 0x13, 0x2), EVENT(0x14, 0x1), EVENT(0x18, 0x1),
	EVENT(0x19, 0x2), EVENT(0xa1, 0x1), EVENT(0xc9, 0x1), EVENT(0xcb, 0x1), {}
};

static const struct x86_mapping core2_and_bonnell_events[] = {
	BOTH(LL, LOAD, 0x4f29, 0x4129), BOTH(LL, STORE, 0x4f2a, 0x412a),
	CACHE(ITLB, LOAD, ACCESS, 0x00c0), BRANCHES, {}
};

static const struct intel_core core2 = {
	.events = {
		MAP(BOTH(L1D, LOAD, 0x0f40, 0x0140), BOTH(L1D, STORE, 0x0f41, 0x0141),
		    CACHE(L1D, PREFETCH, ACCESS, 0x104e), BOTH(L1I, LOAD, 0x0080, 0x0081),
		    BOTH(DTLB, LOAD, 0x0f40, 0x0208), BOTH(DTLB, STORE, 0x0f41, 0x0808),
		    CACHE(ITLB, LOAD, MISS, 0x1282)),
		core2_and_bonnell_events,
	},
	.constraints = core2_constraints,
	.unmask = X86_UNMASK_FIRST,
};

static const struct x86_mapping nehalem_and_westmere_events[] = {
	STALLS(FRONTEND, 0x010e), STALLS(BACKEND, 0x3fb1),
	BOTH(L1D, LOAD, 0x010b, 0x0151), BOTH(L1D, STORE, 0x020b, 0x0251),
	BOTH(L1D, PREFETCH, 0x014e, 0x024e), BOTH(L1I, LOAD, 0x0380, 0x0280),
	MISSES(DTLB, 0x0108, 0x010c), CACHE(ITLB, LOAD, ACCESS, 0x01c0),
	BOTH(BPU, LOAD, 0x00c4, 0x03e8), {}
};

static const struct x86_constraint nehalem_constraints[] = {
	UMASK(0x0b, 0x10, REFUSED), EVENT(0xb7, REFUSED),
	EVENTS(0x40, 0x43, 0x3), EVENT(0x48, 0x3), EVENTS(0x4c, 0x4e, 0x3),
	EVENTS(0x51, 0x53, 0x3), EVENT(0x63, 0x3), {}
};

static const struct intel_core nehalem = {
	.events = {
		MAP(LOADS_AND_STORES(DTLB, 0x0f40, 0x0f41), CACHE(ITLB, LOAD, MISS, 0x20c8)),
		nehalem_and_westmere_events,
	},
	.constraints = nehalem_constraints,
	.unmask = X86_UNMASK_FIRST,
	.min_period = 32,
	.errata = INTEL_NEEDS_FLUSH,
};

static const struct x86_constraint westmere_constraints[] = {
	UMASK(0x0b, 0x10, REFUSED), EVENT(0xb7, REFUSED), EVENT(0xbb, REFUSED),
	EVENTS(0x4c, 0x4e, 0x3), EVENTS(0x51, 0x52, 0x3), EVENT(0x60, 0x1), EVENT(0x63, 0x3),
	EVENT(0xb3, 0x1), {}
};

static const struct intel_core westmere = {
	.events = {
		MAP(LOADS_AND_STORES(DTLB, 0x010b, 0x020b), CACHE(ITLB, LOAD, MISS, 0x0185)),
		nehalem_and_westmere_events,
	},
	.constraints = westmere_constraints,
	.unmask = X86_UNMASK_FIRST,
	.errata = INTEL_NEEDS_FLUSH,
};

/* Sandy Bridge to Broadwell, which have eight counters while SMT is off. */
static const struct x86_constraint bridge_constraints[] = {
	UMASK(0xcd, 0x01, REFUSED), EVENT(0xcd, 0x8), EVENT(0x48, 0x4), UMASK(0xc0, 0x01, 0x2),
	UMASK(0xa3, 0x02, 0x4), UMASK(0xa3, 0x06, 0x4), UMASK(0xa3, 0x08, 0x4),
	UMASK(0xa3, 0x0c, 0x4), EVENT(0xa3, 0xf), UMASK(0x79, 0x02, 0xf), EVENT(0x9c, 0xf),
	EVENTS(0xd0, 0xd3, 0xf), {}
};

static const struct x86_mapping bridge_events[] = {
	STALLS(FRONTEND, 0x010e),
	BOTH(L1D, LOAD, 0xf1d0, 0x0151), BOTH(L1D, STORE, 0xf2d0, 0x0851),
	CACHE(L1D, PREFETCH, MISS, 0x024e), CACHE(L1I, LOAD, MISS, 0x0280),
	LOADS_AND_STORES(DTLB, 0x81d0, 0x82d0), CACHE(DTLB, STORE, MISS, 0x0149),
	BOTH(ITLB, LOAD, 0x1085, 0x0185), BRANCHES, {}
};

static const struct x86_mapping bridge_questions[] = {
	BOTH(LL, LOAD, 0x10081, 0x3fffc00081), BOTH(LL, STORE, 0x10102, 0x3fffc00102),
	BOTH(LL, PREFETCH, 0x10030, 0x3fffc00030),
	BOTH(NODE, LOAD, 0x1fffc00081, 0x1fff800081),
	BOTH(NODE, STORE, 0x1fffc00102, 0x1fff800102), {}
};

static const struct x86_mapping sandy_bridge_events[] = {
	STALLS(BACKEND, 0x01b1), CACHE(DTLB, LOAD, MISS, 0x0108), {}
};

static const struct x86_mapping ivy_bridge_events[] = { CACHE(DTLB, LOAD, MISS, 0x8108), {} };

#define BRIDGE(own_events, offcore_fields) {					\
	.events = { own_events, bridge_events },				\
	.constraints = bridge_constraints,					\
	.offcore = { { 0x01b7, 0x01bb }, offcore_fields, bridge_questions },	\
	.unmask = X86_UNMASK_FIRST,						\
	.errata = INTEL_LEAKS_TO_SIBLING,					\
}

static const struct intel_core sandy_bridge = BRIDGE(sandy_bridge_events, 0x3f807f8fff);
static const struct intel_core sandy_bridge_server = BRIDGE(sandy_bridge_events, 0x3fffff8fff);
static const struct intel_core ivy_bridge = BRIDGE(ivy_bridge_events, 0x3f807f8fff);
static const struct intel_core ivy_bridge_server = BRIDGE(ivy_bridge_events, 0x3fffff8fff);

static const struct x86_mapping haswell_events[] = {
	RETIRED_ACCESSES, CACHE(L1D, LOAD, MISS, 0x0151), CACHE(L1I, LOAD, MISS, 0x0280),
	MISSES(DTLB, 0x0108, 0x0149), BOTH(ITLB, LOAD, 0x6085, 0x0185), BRANCHES, {}
};

static const struct intel_core haswell = {
	.events = { haswell_events },
	.constraints = bridge_constraints,
	.offcore = { { 0x01b7, 0x01bb }, 0x3fffff8fff,
		     MAP(LAST_LEVEL(LL, ANY_RESPONSE, 0x3fb8400000),
			 LAST_LEVEL(NODE, 0x1f80400000, 0x1fb8000000)) },
	.unmask = X86_UNMASK_LAST,
	.min_period = 32,
	.errata = INTEL_LEAKS_TO_SIBLING | INTEL_LONG_PERIODS,
};

static const struct intel_core broadwell = {
	.events = { haswell_events },
	.constraints = bridge_constraints,
	.offcore = { { 0x01b7, 0x01bb }, 0x3fffff8fff,
		     MAP(LAST_LEVEL(LL, ANY_RESPONSE, 0x1fbc000000),
			 LAST_LEVEL(NODE, 0x1f84000000, 0x1fb8000000)) },
	.unmask = X86_UNMASK_LAST,
	.errata = INTEL_LONG_PERIODS | INTEL_ROUND_PERIODS,
};

static const struct x86_mapping skylake_and_ice_lake_events[] = {
	RETIRED_ACCESSES, CACHE(L1D, LOAD, MISS, 0x0151), CACHE(L1I, LOAD, MISS, 0x0283),
	MISSES(DTLB, 0x0e08, 0x0e49), CACHE(ITLB, LOAD, MISS, 0x0e85), BRANCHES, {}
};

static const struct x86_constraint skylake_constraints[] = {
	EVENT(0xc6, REFUSED), UMASK(0xcd, 0x01, REFUSED), EVENT(0xcd, 0xf),
	UMASK(0xc0, 0x01, 0x2), EVENTS(0xd0, 0xd4, 0xf), {}
};

static const struct intel_core skylake = {
	.events = { MAP(CACHE(ITLB, LOAD, ACCESS, 0x2085)), skylake_and_ice_lake_events },
	.constraints = skylake_constraints,
	.offcore = { { 0x01b7, 0x01bb }, 0x3fffff8fff,
		     MAP(LAST_LEVEL(LL, 0x3fc0010000, 0x3ffc020000),
			 LAST_LEVEL(NODE, 0x1fc4000000, 0x1ff8000000)) },
	.unmask = X86_UNMASK_LAST,
};

static const struct x86_constraint ice_lake_constraints[] = {
	EVENT(0xc6, REFUSED), UMASK(0xcd, 0x01, REFUSED), UMASK(0xc0, 0x01, REFUSED),
	UMASK(0xa3, 0x04, 0xff), UMASK(0xa3, 0x10, 0xff), UMASK(0xa3, 0x14, 0xff),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf),
	EVENTS(0x48, 0x56, 0xf), EVENTS(0x60, 0x8b, 0xf), EVENT(0xa3, 0xf),
	EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf), EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf), {}
};

#define ICE_LAKE(questions) {						\
	.events = { skylake_and_ice_lake_events },			\
	.constraints = ice_lake_constraints,				\
	.offcore = { { 0x01b7, 0x01bb }, 0x3fffffbfff, questions },	\
	.unmask = X86_UNMASK_LAST,					\
}

static const struct x86_mapping server_questions[] = {
	BOTH(LL, LOAD, 0x10001, 0x3fbfc00001), BOTH(LL, STORE, 0x3f3ffc0002, 0x3f3fc00002), {}
};

static const struct x86_mapping client_questions[] = {
	LAST_LEVEL(LL, ANY_RESPONSE, 0x3fbfc00000), {}
};

/* Where the sources disagree on what a miss is. */
static const struct x86_mapping access_questions[] = {
	LOADS_AND_STORES(LL, ANY_RESPONSE | 1, ANY_RESPONSE | 2), {}
};

static const struct intel_core ice_lake = ICE_LAKE(MAP(LAST_LEVEL(LL, ANY_RESPONSE, 0x3fffc00000)));
static const struct intel_core ice_lake_server = ICE_LAKE(server_questions);

static const struct x86_mapping cove_events[] = {
	RETIRED_ACCESSES, CACHE(L1D, LOAD, MISS, 0xe124), CACHE(L1I, LOAD, MISS, 0xe424),
	MISSES(DTLB, 0x0e12, 0x0e13), CACHE(ITLB, LOAD, MISS, 0x0e11), BRANCHES, {}
};

#define COVE_FILTERED_EVENTS \
	EVENT(0xc6, REFUSED), UMASK(0xad, 0x40, REFUSED), UMASK(0xc2, 0x04, REFUSED), \
	UMASK(0xcd, 0x01, REFUSED)

static const struct x86_constraint golden_cove_constraints[] = {
	COVE_FILTERED_EVENTS,
	EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf),
	UMASK(0xa3, 0x04, 0xff), UMASK(0xa3, 0x10, 0xff), EVENT(0xa3, 0xf),
	UMASK(0xa4, 0x04, 0x1), UMASK(0xa4, 0x08, 0x1), UMASK(0xcd, 0x02, 0x1),
	EVENT(0xce, 0x1), EVENTS(0xd0, 0xdf, 0xf), {}
};

static const struct x86_constraint lion_cove_constraints[] = {
	COVE_FILTERED_EVENTS,
	EVENT(0x20, 0xf), UMASK(0x48, 0x01, 0x4), UMASK(0x75, 0x01, 0x4),
	UMASK(0xa3, 0x08, 0x4), UMASK(0xa3, 0x0c, 0x4), UMASK(0xa4, 0x04, 0x1),
	UMASK(0xa4, 0x08, 0x1), UMASK(0xa4, 0x10, 0x8), UMASK(0xb1, 0x01, 0x8),
	UMASK(0xcd, 0x02, 0x3), EVENTS(0xd0, 0xe0, 0xf), {}
};

#define COVE(own_constraints, offcore_fields, questions) {		\
	.events = { cove_events },					\
	.constraints = own_constraints,					\
	.offcore = { { 0x012a, 0x012b }, offcore_fields, questions },	\
	.unmask = X86_UNMASK_LAST,					\
}

/* With Raptor Cove and Redwood Cove; and Lion Cove with Cougar Cove. */
static const struct intel_core golden_cove =
	COVE(golden_cove_constraints, 0x3fffffffff, client_questions);
static const struct intel_core golden_cove_server =
	COVE(golden_cove_constraints, 0x3fffffffff, server_questions);
static const struct intel_core lion_cove =
	COVE(lion_cove_constraints, 0xfffffffffff, access_questions);

static const struct intel_core bonnell = {
	.events = {
		MAP(LOADS_AND_STORES(L1D, 0x2140, 0x2240), BOTH(L1I, LOAD, 0x0380, 0x0280),
		    BOTH(DTLB, LOAD, 0x2140, 0x0508), BOTH(DTLB, STORE, 0x2240, 0x0608),
		    CACHE(ITLB, LOAD, MISS, 0x0282)),
		core2_and_bonnell_events,
	},
	.unmask = X86_UNMASK_FIRST,
};

static const struct intel_core silvermont = {
	.events = {
		MAP(CACHE(L1D, LOAD, MISS, 0x0104), BOTH(L1I, LOAD, 0x0380, 0x0280),
		    CACHE(DTLB, LOAD, MISS, 0x0804), BOTH(ITLB, LOAD, 0x00c0, 0x40205), BRANCHES),
	},
	.offcore = { { 0x01b7, 0x02b7 }, 0x368005ffff, access_questions },
	.unmask = X86_UNMASK_FIRST,
};

static const struct x86_mapping atom_events[] = {
	RETIRED_ACCESSES, BOTH(L1I, LOAD, 0x0380, 0x0280), CACHE(ITLB, LOAD, MISS, 0x0481),
	BRANCHES, {}
};

static const struct x86_mapping atom_walks[] = { MISSES(DTLB, 0x0e08, 0x0e49), {} };

static const struct x86_constraint atom_constraints[] = {
	UMASK(0xd0, 0x05, REFUSED), EVENT(0x27, REFUSED), {}
};

#define ATOM(walks, when, offcore_fields, questions) {			\
	.events = { atom_events, walks },				\
	.constraints = atom_constraints,				\
	.offcore = { { 0x01b7, 0x02b7 }, offcore_fields, questions },	\
	.unmask = X86_UNMASK_##when,					\
}

static const struct x86_mapping goldmont_questions[] = {
	LAST_LEVEL(LL, ANY_RESPONSE, 0x3600000000), {}
};

static const struct intel_core goldmont = ATOM(NULL, FIRST, 0x360005ffbf, goldmont_questions);
static const struct intel_core goldmont_plus =
	ATOM(atom_walks, FIRST, 0x360005ffbf, goldmont_questions);
static const struct intel_core tremont =
	ATOM(atom_walks, LAST, 0xff0ffffff9fff, MAP(LAST_LEVEL(LL, ANY_RESPONSE, 0x2184000000)));
static const struct intel_core gracemont =
	ATOM(atom_walks, BEFORE_RESTART, 0x3fffffffff,
	     MAP(LAST_LEVEL(LL, ANY_RESPONSE, 0x3f84400000)));
static const struct intel_core crestmont =
	ATOM(atom_walks, BEFORE_RESTART, 0xff3ffffffffff, client_questions);
/* With Darkmont. */
static const struct intel_core skymont =
	ATOM(atom_walks, BEFORE_RESTART, 0xff3ffffffffff, access_questions);

/* Models of family 6. */
static const struct {
	u8 models[8];
	const struct intel_core *core;
	const struct intel_core *atom;	/* of a hybrid */
} products[] = {
	{ { 0x0e }, &yonah },
	{ { 0x0f, 0x16, 0x17, 0x1d }, &core2 },
	{ { 0x1a, 0x1e, 0x1f, 0x2e }, &nehalem },
	{ { 0x25, 0x2c, 0x2f }, &westmere },
	{ { 0x2a }, &sandy_bridge },
	{ { 0x2d }, &sandy_bridge_server },
	{ { 0x3a }, &ivy_bridge },
	{ { 0x3e }, &ivy_bridge_server },
	{ { 0x3c, 0x3f, 0x45, 0x46 }, &haswell },
	{ { 0x3d, 0x47, 0x4f, 0x56 }, &broadwell },
	{ { 0x4e, 0x55, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 }, &skylake },	/* to Comet Lake */
	{ { 0x7d, 0x7e, 0x8c, 0x8d, 0xa7 }, &ice_lake },		/* to Rocket Lake */
	{ { 0x6a, 0x6c }, &ice_lake_server },
	{ { 0x8f, 0xad, 0xae, 0xcf }, &golden_cove_server },		/* the Rapids */
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf }, &golden_cove, &gracemont },	/* Alder, Raptor */
	{ { 0xaa, 0xac, 0xb5 }, &golden_cove, &crestmont },		/* Meteor Lake */
	{ { 0xbd, 0xc5, 0xc6, 0xcc, 0xd5 }, &lion_cove, &skymont },	/* Lunar to Wildcat */
	{ { 0x1c, 0x26, 0x27, 0x35, 0x36 }, &bonnell },
	{ { 0x37, 0x4a, 0x4c, 0x4d, 0x5a }, &silvermont },
	{ { 0x5c, 0x5f }, &goldmont },
	{ { 0x7a }, &goldmont_plus },
	{ { 0x86, 0x96, 0x9c }, &tremont },
	{ { 0xbe }, &gracemont },
	{ { 0xaf, 0xb6 }, &crestmont },
	{ { 0xdd }, &skymont },
};

bool pmuctl_intel_is_third_kind(const struct x86_facts *facts)
{
	return x86_family(facts->signature) == 6 && x86_model(facts->signature) == ARROW_LAKE_H &&
	       facts->leaf_1a_eax == TYPE_CRESTMONT;
}

const struct intel_core *pmuctl_intel_find_core(const struct x86_facts *facts)
{
	unsigned int model = x86_model(facts->signature);

	if (x86_family(facts->signature) != 6 || !model)
		return NULL;

	for (unsigned int i = 0; i < ARRAY_SIZE(products); i++) {
		if (!memchr(products[i].models, model, sizeof(products[i].models)))
			continue;
		if (!products[i].atom)
			return products[i].core;
		/* A virtual CPU may move between the kinds. */
		if (x86_facts_are_virtual(facts) && !facts->leaf_1a_eax)
			return NULL;
		if (pmuctl_intel_is_third_kind(facts))
			return &crestmont;
		return intel_is_atom(facts) ? products[i].atom : products[i].core;
	}
	return NULL;
}
