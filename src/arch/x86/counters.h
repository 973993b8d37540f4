/* SPDX-License-Identifier: GPL-2.0-only */
/* The core counters' registers. Everything here acts on the CPU that it runs on. */
#ifndef PMUCTL_X86_COUNTERS_H
#define PMUCTL_X86_COUNTERS_H

#include "arch/x86/model.h"

/* What the model says of one counter, worked out once. */
struct x86_wiring {
	u32 select_msr;		/* of a general one */
	u32 counter_msr;
	u32 rdpmc_index;
	u32 top_shift;
};

/* CPUs with the same kind of core. */
struct x86_class {
	struct pmuctl_pmu pmu;
	struct x86_model model;
	struct x86_wiring wirings[X86_NR_COUNTERS];
	struct cpumask cpus;
	struct x86_names names;
	bool leased;			/* while it is claimed */
};

static inline struct x86_class *x86_class_of(const struct pmuctl_pmu *pmu)
{
	return container_of(pmu, struct x86_class, pmu);
}

/* Fills in the wirings, on any CPU. */
void pmuctl_x86_wire(struct x86_class *class);

/* Between these two, the counters are ours. None may be enabled at either. */
void pmuctl_x86_begin(struct x86_class *class);
void pmuctl_x86_end(void);

struct x86_finding {
	u8 nr_overflows;
	u8 nr_rounds;		/* in which there were some */
	bool was_masked;	/* LVTPC, with no overflow to explain it */
	bool mask_tells;	/* every NMI of ours masks it */
};

/* Serves the overflows that there are, in any NMI. */
struct x86_finding pmuctl_x86_interrupt(struct pt_regs *regs);

/* For struct pmuctl_pmu_ops. */
void pmuctl_x86_select(struct pmuctl_pmu *pmu, unsigned int counter,
		       const struct pmuctl_encoding *encoding);
void pmuctl_x86_write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value);
u64 pmuctl_x86_read(struct pmuctl_pmu *pmu, unsigned int counter,
		    const struct pmuctl_encoding *encoding);
void pmuctl_x86_start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values);
void pmuctl_x86_stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values);
void pmuctl_x86_inspect(struct pmuctl_pmu *pmu, u64 counters, u64 *values);

#endif
