/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMUv3 registers. Everything here acts on the CPU that it runs on. */
#ifndef PMUCTL_ARM64_PMUV3_H
#define PMUCTL_ARM64_PMUV3_H

#include <linux/irqreturn.h>

#include "arch/arm64/events.h"

struct pmuv3_registers {
	u64 control;
	u64 enabled;
	u64 interrupts;
	u64 types[PMUV3_CYCLE_COUNTER + 1];
	u64 values[PMUV3_CYCLE_COUNTER + 1];
};

/* Returns false if the CPU has no PMUv3. */
bool pmuctl_pmuv3_probe(struct pmuv3_model *model);
/* Fills in a PMU's counters and their widths, and how soon they can wrap unseen. */
void pmuctl_pmuv3_describe(const struct pmuv3_model *model, struct pmuctl_pmu *pmu);

/* Saves the registers, and resets them. */
void pmuctl_pmuv3_take(struct pmuctl_pmu *pmu, struct pmuv3_registers *saved);
void pmuctl_pmuv3_restore(struct pmuctl_pmu *pmu, const struct pmuv3_registers *saved);
irqreturn_t pmuctl_pmuv3_interrupt(struct pmuctl_pmu *pmu);

/* For struct pmuctl_pmu_ops. */
void pmuctl_pmuv3_select(struct pmuctl_pmu *pmu, unsigned int counter,
			 const struct pmuctl_encoding *encoding);
void pmuctl_pmuv3_write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value);
u64 pmuctl_pmuv3_read(struct pmuctl_pmu *pmu, unsigned int counter,
		      const struct pmuctl_encoding *encoding);
void pmuctl_pmuv3_start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values);
void pmuctl_pmuv3_stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values);
void pmuctl_pmuv3_inspect(struct pmuctl_pmu *pmu, u64 counters, u64 *values);
void pmuctl_pmuv3_reset(struct pmuctl_pmu *pmu);

#endif
