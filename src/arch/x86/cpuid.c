// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's own copy of CPUID is the boot CPU's, so each CPU is asked anew. */
#include <linux/cpu.h>

#include "arch/x86/model.h"
#include "compat/x86.h"

#define LEAF_1_ECX_PDCM		BIT(15)
#define LEAF_7_1_EAX_LEAF_23	BIT(8)

/* Past its last leaf, a CPU repeats that one. */
static struct x86_leaf read_leaf(u32 number, u32 subleaf)
{
	struct x86_leaf leaf = {};

	if (number <= cpuid_eax(number & 0x80000000))
		cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

static void read_leaf_23(struct x86_facts *facts)
{
	struct x86_leaf head = read_leaf(0x23, 0), counters = read_leaf(0x23, 1);

	facts->leaf_23.subleaves = head.eax;
	facts->leaf_23.fields = head.ebx;
	facts->leaf_23.general = counters.eax;
	facts->leaf_23.fixed = counters.ebx;
	facts->leaf_23.events = read_leaf(0x23, 3).eax;
}

static void read_intel_facts(struct x86_facts *facts)
{
	struct x86_leaf features = read_leaf(7, 0);
	u64 unused;

	facts->leaf_7_ebx = features.ebx;
	facts->leaf_7_edx = features.edx;
	facts->leaf_a = read_leaf(0xa, 0);
	facts->leaf_1a_eax = read_leaf(0x1a, 0).eax;
	if (features.eax >= 1 && read_leaf(7, 1).eax & LEAF_7_1_EAX_LEAF_23)
		read_leaf_23(facts);

	if (!(facts->leaf_1_ecx & LEAF_1_ECX_PDCM) ||
	    rdmsrq_safe(MSR_IA32_PERF_CAPABILITIES, &facts->capabilities))
		facts->capabilities = 0;
	facts->has_offcore_msrs = !rdmsrq_safe(MSR_OFFCORE_RSP_0, &unused) &&
				  !rdmsrq_safe(MSR_OFFCORE_RSP_1, &unused);
	facts->has_siblings = cpu_smt_possible();
}

static void read_amd_facts(struct x86_facts *facts)
{
	struct x86_leaf perfmon = read_leaf(0x80000022, 0);

	facts->leaf_80000001_ecx = read_leaf(0x80000001, 0).ecx;
	facts->leaf_80000022_eax = perfmon.eax;
	facts->leaf_80000022_ebx = perfmon.ebx;
}

bool pmuctl_x86_probe(struct x86_model *model)
{
	struct x86_leaf first = read_leaf(1, 0);
	struct x86_facts facts = { first.eax, first.ecx };

	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		read_intel_facts(&facts);
		return pmuctl_intel_decode(&facts, model);
	case X86_VENDOR_AMD:
	case X86_VENDOR_HYGON:
		read_amd_facts(&facts);
		return pmuctl_amd_decode(&facts, model);
	default:
		return false;
	}
}
