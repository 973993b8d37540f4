// SPDX-License-Identifier: GPL-2.0-only
/* Intel's architectural performance monitoring, versions 1 to 6. */
#include "pmu.h"

#define MSR_COUNTER		0xc1
#define MSR_SELECT		0x186
#define MSR_OFFCORE		0x1a6
#define MSR_FIXED_COUNTER	0x309
#define MSR_CAPABILITIES	0x345
#define MSR_FIXED_CONTROL	0x38d
#define MSR_STATUS		0x38e
#define MSR_CONTROL		0x38f
#define MSR_ACKNOWLEDGE		0x390
#define MSR_WIDE_COUNTER	0x4c1
#define MSR_V6_GENERAL		0x1900	/* four to a counter: its value, then its select */
#define MSR_V6_FIXED		0x1980

#define NR_OLD_GENERAL		8	/* those that have the older addresses */
#define NR_OLD_FIXED		4

#define SELECT_ANY_THREAD	PMU_BIT(21)
#define SELECT_V6_FIELDS	(PMU_BIT(36) | 0xffULL << 40)
#define CONTROL_METRICS		PMU_BIT(48)
#define CORE_TYPE_BIG		0x40

static bool has_any_thread(const struct model *model)
{
	return model->version == 3 || model->version == 4;
}

static uint64_t control_bits(const struct model *model)
{
	return pmu_counters(model) |
	       (model->core_type >> 24 == CORE_TYPE_BIG ? CONTROL_METRICS : 0);
}

static void fill_leaf_a(const struct model *model, uint32_t *regs)
{
	uint32_t nr_general = __builtin_popcountll(model->general & PMU_MASK(NR_OLD_GENERAL));
	uint32_t nr_fixed = __builtin_ctzll(~model->fixed);

	regs[EAX] = model->version | nr_general << 8 | model->width << 16 |
		    (model->version >= 5 ? 8 : 7) << 24;
	regs[EBX] = model->missing_events;
	regs[ECX] = model->version >= 5 ? model->fixed & PMU_MASK(NR_OLD_FIXED) : 0;
	regs[EDX] = model->version >= 2 ? nr_fixed | model->width << 5 : 0;
	regs[EDX] |= model->version >= 5 ? PMU_BIT(15) : 0;
}

static void fill_leaf_23(const struct model *model, uint32_t subleaf, uint32_t *regs)
{
	if (subleaf == 0) {
		regs[EAX] = 0xb;
		regs[EBX] = 0x3;
	} else if (subleaf == 1) {
		regs[EAX] = model->general;
		regs[EBX] = model->fixed;
	} else if (subleaf == 3) {
		regs[EAX] = 0xff & ~model->missing_events;
	}
}

static void cpuid(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf, uint32_t *regs)
{
	const struct model *model = pmu->model;

	if (leaf == 1 && model->version >= 2) {
		regs[ECX] |= PMU_BIT(15);
	} else if (leaf == 7 && subleaf == 0) {
		regs[EAX] = 1;
		regs[EDX] |= model->core_type ? PMU_BIT(15) : 0;
	} else if (leaf == 7 && subleaf == 1) {
		regs[EAX] |= model->version >= 6 ? PMU_BIT(8) : 0;
	} else if (leaf == 0xa) {
		/* A hybrid tells here only what both kinds of core have. */
		fill_leaf_a(pmu->smallest, regs);
	} else if (leaf == 0x1a) {
		regs[EAX] = model->core_type;
	} else if (leaf == 0x23 && model->version >= 6) {
		fill_leaf_23(model, subleaf, regs);
	}
}

static enum outcome access_value(struct pmu *pmu, uint32_t counter, uint64_t *value, bool write)
{
	if (!pmu_has(pmu, counter))
		return FAULT;
	return pmu_register(&pmu->counters[counter].value, PMU_MASK(pmu->model->width), value,
			    write);
}

/* A write takes 32 bits, and extends their sign. */
static enum outcome access_narrow(struct pmu *pmu, uint32_t counter, uint64_t *value, bool write)
{
	if (write)
		*value = (int32_t)*value & PMU_MASK(pmu->model->width);
	return access_value(pmu, counter, value, write);
}

static enum outcome access_select(struct pmu *pmu, uint32_t counter, uint64_t *value, bool write)
{
	uint64_t allowed = PMU_MASK(32) & ~(has_any_thread(pmu->model) ? 0 : SELECT_ANY_THREAD);

	if (!pmu_has(pmu, counter))
		return FAULT;
	allowed |= pmu->model->version >= 6 ? SELECT_V6_FIELDS : 0;
	return pmu_register(&pmu->counters[counter].select, allowed, value, write);
}

static enum outcome access_v6(struct pmu *pmu, uint32_t offset, uint64_t *value, bool write)
{
	if (pmu->model->version < 6)
		return FAULT;
	if (offset % 4 == 0)
		return access_value(pmu, offset / 4, value, write);
	if (offset % 4 == 1 && offset / 4 < FIRST_FIXED)
		return access_select(pmu, offset / 4, value, write);
	return FAULT;
}

/* Four bits to a counter: kernel, user, any thread and interrupt. */
static enum outcome access_fixed_control(struct pmu *pmu, uint64_t *value, bool write)
{
	uint64_t allowed = 0;

	for (unsigned int i = 0; i < MAX_COUNTERS - FIRST_FIXED; i++) {
		if (pmu_has(pmu, FIRST_FIXED + i))
			allowed |= (has_any_thread(pmu->model) ? 0xfULL : 0xbULL) << 4 * i;
	}
	if (pmu_register(&pmu->fixed_control, allowed, value, write) == FAULT)
		return FAULT;

	for (unsigned int i = 0; i < MAX_COUNTERS - FIRST_FIXED; i++) {
		uint64_t field = pmu->fixed_control >> 4 * i;

		pmu->counters[FIRST_FIXED + i].select =
			(field & 1 ? SELECT_KERNEL | SELECT_ENABLE : 0) |
			(field & 2 ? SELECT_USER | SELECT_ENABLE : 0) |
			(field & 8 ? SELECT_INT : 0);
	}
	return DONE;
}

static enum outcome acknowledge(struct pmu *pmu, uint64_t *value, bool write)
{
	uint64_t others = pmu->model->version >= 4 ? 0x3fULL << 58 | PMU_BIT(55) : 0x3ULL << 62;
	uint64_t bits = 0;
	enum outcome outcome = pmu_register(&bits, control_bits(pmu->model) | others, value, write);

	pmu->status &= ~bits;
	return outcome;
}

static enum outcome access_msr(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write)
{
	const struct model *model = pmu->model;

	if (model->version < 2 && (msr == MSR_CAPABILITIES ||
				   (msr >= MSR_FIXED_CONTROL && msr <= MSR_ACKNOWLEDGE)))
		return FAULT;

	switch (msr) {
	case MSR_COUNTER ... MSR_COUNTER + NR_OLD_GENERAL - 1:
		return access_narrow(pmu, msr - MSR_COUNTER, value, write);
	case MSR_WIDE_COUNTER ... MSR_WIDE_COUNTER + NR_OLD_GENERAL - 1:
		if (!model->full_width)
			return FAULT;
		return access_value(pmu, msr - MSR_WIDE_COUNTER, value, write);
	case MSR_FIXED_COUNTER ... MSR_FIXED_COUNTER + NR_OLD_FIXED - 1:
		return access_value(pmu, FIRST_FIXED + msr - MSR_FIXED_COUNTER, value, write);
	case MSR_SELECT ... MSR_SELECT + NR_OLD_GENERAL - 1:
		return access_select(pmu, msr - MSR_SELECT, value, write);
	case MSR_V6_GENERAL ... MSR_V6_FIXED + 4 * (MAX_COUNTERS - FIRST_FIXED) - 1:
		return access_v6(pmu, msr - MSR_V6_GENERAL, value, write);
	case MSR_OFFCORE ... MSR_OFFCORE + 1:
		if (model->version < 3)
			return FAULT;
		return pmu_register(&pmu->offcore[msr - MSR_OFFCORE], PMU_MASK(38), value, write);
	case MSR_CAPABILITIES:
		return pmu_read_only(model->full_width ? PMU_BIT(13) : 0, value, write);
	case MSR_FIXED_CONTROL:
		return access_fixed_control(pmu, value, write);
	case MSR_STATUS:
		return pmu_read_only(pmu->status, value, write);
	case MSR_CONTROL:
		return pmu_register(&pmu->control, control_bits(model), value, write);
	case MSR_ACKNOWLEDGE:
		return acknowledge(pmu, value, write);
	default:
		return NOT_OURS;
	}
}

/* Bit 0 of the extra register asks for reads, and bit 16 for any response. */
static struct rate offcore_rate(uint64_t request)
{
	return (struct rate){ INSTRUCTIONS, request & 1, request & PMU_BIT(16) ? 64 : 512 };
}

static struct rate rate_of(const struct pmu *pmu, unsigned int counter)
{
	static const uint16_t fixed_events[MAX_COUNTERS - FIRST_FIXED] = {
		0x00c0, 0x003c, 0x013c, 0x01a4, 0x00c5, 0x019c, 0x00c0,
	};
	uint64_t select = pmu->counters[counter].select;

	switch (counter >= FIRST_FIXED ? fixed_events[counter - FIRST_FIXED] :
					 select & (0xffff | SELECT_V6_FIELDS)) {
	case 0x003c:	/* core cycles */
		return (struct rate){ CYCLES, 1, 1 };
	case 0x013c:	/* reference cycles */
		return (struct rate){ CYCLES, 1, 2 };
	case 0x01a4:	/* slots */
		return (struct rate){ CYCLES, 4, 1 };
	case 0x019c:	/* those that the front end leaves empty, on a big core and on an Atom */
	case 0x0071:
		return (struct rate){ CYCLES, 1, 2 };
	case 0x02a4:	/* those that the back end does not take */
	case 0x0074:
		return (struct rate){ CYCLES, 3, 2 };
	case 0x02c2:	/* those that retire */
	case 0x00c2:
		return (struct rate){ INSTRUCTIONS, 5, 4 };
	case 0x100d:	/* dropped operations, on Ice Lake and after it */
	case 0x10ad:
		return (struct rate){ INSTRUCTIONS, 1, 10 };
	case 0x010d:	/* recoveries */
		return (struct rate){ INSTRUCTIONS, 1, 100 };
	case 0x00c0:
	case 0x01c0:
		return (struct rate){ INSTRUCTIONS, 1, 1 };
	case 0x00c4:
		return (struct rate){ BRANCHES, 1, 1 };
	case 0x00c5:	/* mispredicted */
		return (struct rate){ BRANCHES, 1, 16 };
	case 0x4f2e:	/* last-level references */
		return (struct rate){ INSTRUCTIONS, 1, 32 };
	case 0x412e:	/* and misses */
		return (struct rate){ INSTRUCTIONS, 1, 256 };
	case 0x81d0:	/* loads; as on Ice Lake, the upper counters are silently wrong */
		return (struct rate){ INSTRUCTIONS, 1, counter < 4 ? 4 : 5 };
	case 0x01b7:
		return offcore_rate(pmu->offcore[0]);
	case 0x01bb:
		return offcore_rate(pmu->offcore[1]);
	default:
		return (struct rate){};
	}
}

const struct vendor pmu_intel = {
	.cpuid		= cpuid,
	.access		= access_msr,
	.rate_of	= rate_of,
	.unit_msr	= 0x606,
	.energy_shift	= 14,
	.masks_lvtpc	= true,
};
