// SPDX-License-Identifier: GPL-2.0-only
/* AMD's core counters: legacy, PERFCTR_CORE and PerfMonV2. */
#include "pmu.h"

#define MSR_LEGACY_SELECT	0xc0010000
#define MSR_LEGACY_COUNTER	0xc0010004
#define MSR_CORE		0xc0010200	/* two to a counter: its select, then its value */
#define MSR_STATUS		0xc0000300
#define MSR_CONTROL		0xc0000301
#define MSR_ACKNOWLEDGE		0xc0000302

#define NR_LEGACY		4
#define NR_CORE			6

#define SELECT_HIGH_CODE	(0xfULL << 32)
#define SELECT_HOST_OR_GUEST	(0x3ULL << 40)
#define SELECT_ALLOWED		((PMU_MASK(32) & ~(PMU_BIT(19) | PMU_BIT(21))) | \
				 SELECT_HIGH_CODE | SELECT_HOST_OR_GUEST)
#define EVENT_MERGE		0xfff

static void cpuid(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf, uint32_t *regs)
{
	const struct model *model = pmu->model;

	if (leaf == 0x80000001 && model->version >= 1) {
		regs[ECX] |= PMU_BIT(23);
	} else if (leaf == 0x80000007 && model->energy) {
		regs[EDX] |= PMU_BIT(14);
	} else if (leaf == 0x80000022 && model->version >= 2) {
		regs[EAX] = 1;
		regs[EBX] = __builtin_popcountll(model->general);
	}
}

static enum outcome access_counter(struct pmu *pmu, uint32_t index, bool select,
				   uint64_t *value, bool write)
{
	struct counter *counter = &pmu->counters[index];

	if (select)
		return pmu_register(&counter->select, SELECT_ALLOWED, value, write);
	return pmu_register(&counter->value, PMU_MASK(pmu->model->width), value, write);
}

static enum outcome access_global(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write)
{
	if (msr == MSR_STATUS)
		return pmu_read_only(pmu->status, value, write);
	if (msr == MSR_CONTROL)
		return pmu_register(&pmu->control, pmu->model->general, value, write);
	if (!write)
		return FAULT;
	/* This one takes reserved bits, and Linux sets them. */
	pmu->status &= ~*value;
	return DONE;
}

static enum outcome access_msr(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write)
{
	switch (msr) {
	case MSR_LEGACY_SELECT ... MSR_LEGACY_COUNTER + NR_LEGACY - 1:
		return access_counter(pmu, msr % NR_LEGACY, msr < MSR_LEGACY_COUNTER, value, write);
	case MSR_CORE ... MSR_CORE + 2 * NR_CORE - 1:
		if (pmu->model->version < 1)
			return FAULT;
		return access_counter(pmu, (msr - MSR_CORE) / 2, msr % 2 == 0, value, write);
	case MSR_STATUS ... MSR_ACKNOWLEDGE:
		return pmu->model->version < 2 ? FAULT : access_global(pmu, msr, value, write);
	default:
		return NOT_OURS;
	}
}

static unsigned int code_of(uint64_t select)
{
	return (select & SELECT_HIGH_CODE) >> 24 | (select & 0xff);
}

static bool is_paired(const struct pmu *pmu, unsigned int counter)
{
	uint64_t next = pmu->counters[counter + 1].select;

	return pmu->model->has_pairs && counter % 2 == 0 && code_of(next) == EVENT_MERGE &&
	       next & SELECT_ENABLE && pmu->control & PMU_BIT(counter + 1);
}

/* With the dispatched operations, these make six slots in a cycle. */
static struct rate empty_slots(uint8_t cause)
{
	switch (cause) {
	case 0x01:	/* the front end */
		return (struct rate){ CYCLES, 9, 8 };
	case 0x1e:	/* the back end */
		return (struct rate){ CYCLES, 3, 1 };
	case 0x60:	/* the other thread */
		return (struct rate){ CYCLES, 3, 8 };
	default:
		return (struct rate){};
	}
}

static struct rate rate_of(const struct pmu *pmu, unsigned int counter)
{
	uint64_t select = pmu->counters[counter].select;

	/* With SVM off, a counter that is for only the host or only guests stands still. */
	if (__builtin_popcountll(select & SELECT_HOST_OR_GUEST) == 1)
		return (struct rate){};

	switch (code_of(select)) {
	case 0x076:
		return (struct rate){ CYCLES, 1, 1 };
	case 0x120:	/* cycles at the base frequency */
		return (struct rate){ CYCLES, 1, 2 };
	case 0x0c0:
		return (struct rate){ INSTRUCTIONS, 1, 1 };
	case 0x0aa:	/* dispatched operations */
		return (struct rate){ INSTRUCTIONS, 3, 2 };
	case 0x0c1:	/* and retired ones */
		return (struct rate){ INSTRUCTIONS, 6, 5 };
	case 0x1a0:
		return empty_slots(select >> 8 & 0xff);
	case 0x0c2:
		return (struct rate){ BRANCHES, 1, 1 };
	case 0x0c3:	/* mispredicted */
		return (struct rate){ BRANCHES, 1, 16 };
	case 0x060:	/* L2 requests, on Zen and before it */
	case 0x07d:
		return (struct rate){ INSTRUCTIONS, 1, 32 };
	case 0x064:	/* and misses */
	case 0x07e:
		return (struct rate){ INSTRUCTIONS, 1, 256 };
	case 0x040:	/* loads */
		return (struct rate){ INSTRUCTIONS, 1, 4 };
	case 0x003:	/* flops; one counter takes no more than 15 in a cycle */
		return (struct rate){ INSTRUCTIONS, is_paired(pmu, counter) ? 32 : 15, 1 };
	default:
		return (struct rate){};
	}
}

const struct vendor pmu_amd = {
	.cpuid		= cpuid,
	.access		= access_msr,
	.rate_of	= rate_of,
	.is_paired	= is_paired,
	.unit_msr	= 0xc0010299,
	.energy_shift	= 16,
};
