/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_INTEL_CORES_H
#define PMUCTL_X86_INTEL_CORES_H

#include "arch/x86/events.h"

/* An off-core event has its question in an extra register, of which there are two. */
struct intel_offcore {
	u16 codes[2];				/* for each register */
	u64 fields;				/* that both of them have */
	const struct x86_mapping *questions;	/* for cache events */
};

#define INTEL_NEEDS_FLUSH	BIT(0)	/* a new select may count wrong without one */
#define INTEL_LEAKS_TO_SIBLING	BIT(1)	/* memory events add to the other thread's counts */
#define INTEL_LONG_PERIODS	BIT(2)	/* instructions need a period of at least 128 */
#define INTEL_ROUND_PERIODS	BIT(3)	/* and one that is a multiple of 64 */

/* What CPUID does not tell of a kind of core. */
struct intel_core {
	const struct x86_mapping *events[2];
	const struct x86_constraint *constraints;
	struct intel_offcore offcore;
	enum x86_unmask unmask;
	u8 min_period;
	u8 errata;
};

#define INTEL_TYPE_ATOM		0x20

static inline bool intel_is_atom(const struct x86_facts *facts)
{
	return facts->leaf_1a_eax >> 24 == INTEL_TYPE_ATOM;
}

/* Only Arrow Lake-H has two kinds of Atom. */
bool pmuctl_intel_is_third_kind(const struct x86_facts *facts);
/* NULL if it is unknown. */
const struct intel_core *pmuctl_intel_find_core(const struct x86_facts *facts);

#endif
