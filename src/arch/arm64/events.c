// SPDX-License-Identifier: GPL-2.0-only
/* Maps perf's events to the architecture's common events. It reads no register. */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/minmax.h>
#include <linux/perf/arm_pmuv3.h>

#include "arch/arch.h"
#include "arch/arm64/events.h"

#define EVENT(name)		ARMV8_PMUV3_PERFCTR_##name
#define READS(cache, result)	PMUCTL_CACHE_CONFIG(cache, LOAD, result)

/* PMCEID describes these many events from 0, and as many from the second base. */
#define NR_COMMON	0x40
#define SECOND_BASE	0x4000

/* The first row that matches, and whose event the CPU has, is taken. */
static const struct {
	u32 type;
	u32 config;
	u16 number;
} generic_events[] = {
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,	EVENT(CPU_CYCLES) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS,	EVENT(INST_RETIRED) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES,	EVENT(L1D_CACHE) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES,	EVENT(L1D_CACHE_REFILL) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, EVENT(BR_RETIRED) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, EVENT(PC_WRITE_RETIRED) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES,	EVENT(BR_MIS_PRED) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES,	EVENT(BUS_CYCLES) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, EVENT(STALL_FRONTEND) },
	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, EVENT(STALL_BACKEND) },

	{ PMUCTL_TYPE_CACHE, READS(L1D, ACCESS),	EVENT(L1D_CACHE) },
	{ PMUCTL_TYPE_CACHE, READS(L1D, MISS),		EVENT(L1D_CACHE_REFILL) },
	{ PMUCTL_TYPE_CACHE, READS(L1I, ACCESS),	EVENT(L1I_CACHE) },
	{ PMUCTL_TYPE_CACHE, READS(L1I, MISS),		EVENT(L1I_CACHE_REFILL) },
	{ PMUCTL_TYPE_CACHE, READS(LL, ACCESS),		EVENT(LL_CACHE_RD) },
	{ PMUCTL_TYPE_CACHE, READS(LL, MISS),		EVENT(LL_CACHE_MISS_RD) },
	{ PMUCTL_TYPE_CACHE, READS(DTLB, ACCESS),	EVENT(L1D_TLB) },
	{ PMUCTL_TYPE_CACHE, READS(DTLB, MISS),		EVENT(L1D_TLB_REFILL) },
	{ PMUCTL_TYPE_CACHE, READS(ITLB, ACCESS),	EVENT(L1I_TLB) },
	{ PMUCTL_TYPE_CACHE, READS(ITLB, MISS),		EVENT(L1I_TLB_REFILL) },
	{ PMUCTL_TYPE_CACHE, READS(BPU, ACCESS),	EVENT(BR_PRED) },
	{ PMUCTL_TYPE_CACHE, READS(BPU, MISS),		EVENT(BR_MIS_PRED) },
};

/*
 * Each PMCEID has 32 events of the first range in its low half, and 32 of the
 * second in its high half. Of other events the CPU says nothing.
 */
static bool is_known_to_be_missing(const struct pmuv3_model *model, u16 number)
{
	u16 offset = number & ~SECOND_BASE;
	unsigned int bit = offset % 32 + (number & SECOND_BASE ? 32 : 0);

	return offset < NR_COMMON && !(model->pmceid[offset / 32] & BIT_ULL(bit));
}

static u64 counters_for(const struct pmuv3_model *model, u16 number)
{
	u64 general = is_known_to_be_missing(model, number) ? 0 :
		      BIT_ULL(model->nr_counters) - 1;

	return number == EVENT(CPU_CYCLES) ? general | BIT_ULL(PMUV3_CYCLE_COUNTER) : general;
}

static int find_generic(const struct pmuv3_model *model, const struct pmuctl_event *event)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(generic_events); i++) {
		if (generic_events[i].type == event->type &&
		    generic_events[i].config == event->config &&
		    counters_for(model, generic_events[i].number))
			return generic_events[i].number;
	}
	return -ENOENT;
}

/* Kernel mode is EL1 and EL2, wherever our kernel and its guests' run. */
static u32 mode_filter(u32 flags)
{
	return (flags & PMUCTL_EVENT_NO_USER ? ARMV8_PMU_EXCLUDE_EL0 : 0) |
	       (flags & PMUCTL_EVENT_NO_KERNEL ? ARMV8_PMU_EXCLUDE_EL1 : ARMV8_PMU_INCLUDE_EL2);
}

enum pmuctl_reason pmuctl_pmuv3_encode(const struct pmuv3_model *model,
				       const struct pmuctl_event *event,
				       struct pmuctl_encoding *encoding)
{
	bool raw = event->type == PMUCTL_TYPE_RAW;
	int number;

	/* CHAIN would count the overflows of its neighbour, whoever that is. */
	if (event->config1 ||
	    (raw && (event->config > model->last_event || event->config == EVENT(CHAIN))))
		return PMUCTL_REASON_BAD_CONFIG;

	number = raw ? event->config : find_generic(model, event);
	if (number < 0 || !counters_for(model, number))
		return PMUCTL_REASON_NO_EVENT;

	encoding->config = number | mode_filter(event->flags);
	encoding->counters = counters_for(model, number);
	return PMUCTL_REASON_NONE;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_pmuv3_encode);

void pmuctl_pmuv3_intersect(struct pmuv3_model *model, const struct pmuv3_model *other)
{
	model->pmceid[0] &= other->pmceid[0];
	model->pmceid[1] &= other->pmceid[1];
	model->last_event = min(model->last_event, other->last_event);
	model->nr_counters = min(model->nr_counters, other->nr_counters);
	model->long_counters &= other->long_counters;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_pmuv3_intersect);

bool pmuctl_pmuv3_includes(const struct pmuv3_model *model, const struct pmuv3_model *other)
{
	return !(other->pmceid[0] & ~model->pmceid[0]) && !(other->pmceid[1] & ~model->pmceid[1]) &&
	       model->last_event >= other->last_event && model->nr_counters >= other->nr_counters &&
	       model->long_counters >= other->long_counters;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_pmuv3_includes);
