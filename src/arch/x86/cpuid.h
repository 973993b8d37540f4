/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_CPUID_H
#define PMUCTL_X86_CPUID_H

#include <linux/bits.h>
#include <linux/types.h>

struct x86_leaf {
	u32 eax, ebx, ecx, edx;
};

/* What a CPU says of itself. A leaf that it lacks is zero. */
struct x86_facts {
	u32 signature;		/* leaf 1, EAX */
	u32 leaf_1_ecx;

	/* Intel */
	u32 leaf_7_ebx;
	u32 leaf_7_edx;
	struct x86_leaf leaf_a;
	u32 leaf_1a_eax;
	struct {
		u32 subleaves;	/* subleaf 0, EAX */
		u32 fields;	/* subleaf 0, EBX */
		u32 general;	/* subleaf 1, EAX */
		u32 fixed;	/* subleaf 1, EBX */
		u32 events;	/* subleaf 3, EAX */
	} leaf_23;
	u64 capabilities;	/* IA32_PERF_CAPABILITIES */
	bool has_offcore_msrs;
	bool has_siblings;	/* a core may run several threads */

	/* AMD */
	u32 leaf_80000001_ecx;
	u32 leaf_80000022_eax;
	u32 leaf_80000022_ebx;
};

static inline bool x86_facts_are_virtual(const struct x86_facts *facts)
{
	return facts->leaf_1_ecx & BIT(31);
}

#endif
