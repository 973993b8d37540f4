// SPDX-License-Identifier: GPL-2.0-only
/* Maps perf's events to the architecture's common events. It reads no register. */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/minmax.h>

#include "arch/arch.h"
#include "arch/arm64/events.h"
#include "compat/arm64.h"

#define EVENT(name)		ARMV8_PMUV3_PERFCTR_##name
#define READS(cache, result)	PMUCTL_CACHE_CONFIG(cache, LOAD, result)

#define SECOND_BASE	0x4000

/* SW_INCR and CHAIN are left out: neither counts by itself. */
static const char *const first_names[PMUV3_NR_COMMON] = {
	[0x01] = "l1i_cache_refill", "l1i_tlb_refill", "l1d_cache_refill", "l1d_cache",
	"l1d_tlb_refill", "ld_retired", "st_retired", "inst_retired", "exc_taken", "exc_return",
	"cid_write_retired", "pc_write_retired", "br_immed_retired", "br_return_retired",
	"unaligned_ldst_retired",
	[0x10] = "br_mis_pred", "cpu_cycles", "br_pred", "mem_access", "l1i_cache",
	"l1d_cache_wb", "l2d_cache", "l2d_cache_refill", "l2d_cache_wb", "bus_access",
	"memory_error", "inst_spec", "ttbr_write_retired", "bus_cycles",
	[0x1f] = "l1d_cache_allocate",
	[0x20] = "l2d_cache_allocate", "br_retired", "br_mis_pred_retired", "stall_frontend",
	"stall_backend", "l1d_tlb", "l1i_tlb", "l2i_cache", "l2i_cache_refill",
	"l3d_cache_allocate", "l3d_cache_refill", "l3d_cache", "l3d_cache_wb", "l2d_tlb_refill",
	"l2i_tlb_refill", "l2d_tlb",
	[0x30] = "l2i_tlb", "remote_access", "ll_cache", "ll_cache_miss", "dtlb_walk",
	"itlb_walk", "ll_cache_rd", "ll_cache_miss_rd", "remote_access_rd", "l1d_cache_lmiss_rd",
	"op_retired", "op_spec", "stall", "stall_slot_backend", "stall_slot_frontend",
	"stall_slot",
};

static const char *const second_names[PMUV3_NR_COMMON] = {
	[0x00] = "sample_pop", "sample_feed", "sample_filtrate", "sample_collision", "cnt_cycles",
	"stall_backend_mem", "l1i_cache_lmiss",
	[0x09] = "l2d_cache_lmiss_rd", "l2i_cache_lmiss", "l3d_cache_lmiss_rd", "trb_wrap",
	[0x0e] = "trb_trig",
	[0x10] = "trcextout0", "trcextout1", "trcextout2", "trcextout3",
	[0x18] = "cti_trigout4", "cti_trigout5", "cti_trigout6", "cti_trigout7",
	[0x20] = "ldst_align_lat", "ld_align_lat", "st_align_lat",
	[0x24] = "mem_access_checked", "mem_access_checked_rd", "mem_access_checked_wr",
};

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

	return offset < PMUV3_NR_COMMON && !(model->pmceid[offset / 32] & BIT_ULL(bit));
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

static bool counts_el2(const struct pmuv3_model *model, u32 flags)
{
	if (model->el2 == PMUV3_EL2_KERNEL)
		return !(flags & (PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_NO_HOST));
	return flags & PMUCTL_EVENT_HYPERVISOR ||
	       !(flags & (PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_NO_HYPERVISOR));
}

/* If our kernel is at EL2, only those of its guests are at EL1. */
static u32 mode_filter(const struct pmuv3_model *model, u32 flags)
{
	bool no_el1 = flags & PMUCTL_EVENT_NO_KERNEL ||
		      (model->el2 == PMUV3_EL2_KERNEL && flags & PMUCTL_EVENT_NO_GUEST);

	return (flags & PMUCTL_EVENT_NO_USER ? ARMV8_PMU_EXCLUDE_EL0 : 0) |
	       (no_el1 ? ARMV8_PMU_EXCLUDE_EL1 : 0) |
	       (counts_el2(model, flags) ? ARMV8_PMU_INCLUDE_EL2 : 0);
}

/* Where host and guest share a level, only KVM can tell them apart, and only for perf. */
static bool can_filter(const struct pmuv3_model *model, u32 flags)
{
	switch (model->el2) {
	case PMUV3_EL2_HYPERVISOR:
		return !(flags & (PMUCTL_EVENT_NO_GUEST | PMUCTL_EVENT_NO_HOST));
	case PMUV3_EL2_KERNEL:
		return flags & PMUCTL_EVENT_NO_USER && !(flags & PMUCTL_EVENT_HYPERVISOR);
	default:
		return !(flags & (PMUCTL_EVENT_HYPERVISOR | PMUCTL_EVENT_NO_HOST));
	}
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

	encoding->config = number | mode_filter(model, event->flags);
	encoding->flags = can_filter(model, event->flags) ? PMUCTL_ENCODING_FILTERED : 0;
	encoding->counters = counters_for(model, number);
	return PMUCTL_REASON_NONE;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_pmuv3_encode);

void pmuctl_pmuv3_add_names(const struct pmuv3_model *model, struct pmuv3_names *names,
			    struct pmuctl_pmu *pmu)
{
	for (unsigned int i = 0; i < 2 * PMUV3_NR_COMMON; i++) {
		u16 offset = i % PMUV3_NR_COMMON, base = i == offset ? 0 : SECOND_BASE;
		const char *name = (base ? second_names : first_names)[offset];

		if (name && counters_for(model, base + offset))
			names->events[pmu->nr_events++] =
				(struct pmuctl_named_event){ name, NULL, base + offset, 1, 1 };
	}
	names->field = (struct pmuctl_field){ "event", model->last_event };
	pmu->events = names->events;
	pmu->fields = &names->field;
	pmu->nr_fields = 1;
}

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
