/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_LEASE_H
#define PMUCTL_ARM64_LEASE_H

#include <linux/perf/arm_pmu.h>

#include "arch/arm64/pmuv3.h"

/* The built-in driver's operations that touch the PMU's registers. */
struct pmuv3_builtin_ops {
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
	void (*enable)(struct perf_event *event);
	void (*disable)(struct perf_event *event);
	int (*get_event_idx)(struct pmu_hw_events *hw_events, struct perf_event *event);
	u64 (*read_counter)(struct perf_event *event);
	void (*write_counter)(struct perf_event *event, u64 value);
	void (*start)(struct arm_pmu *pmu);
	void (*stop)(struct arm_pmu *pmu);
	void (*reset)(void *pmu);
};

/* CPUs with the same kind of PMU, which the built-in driver has found. */
struct pmuv3_class {
	struct list_head node;
	struct pmuctl_pmu pmu;
	struct pmuv3_model model;
	struct arm_pmu *builtin;
	struct pmuv3_builtin_ops builtin_ops;
	unsigned int nr_leases;
};

/* Constant while any PMU is registered. */
extern struct list_head pmuctl_pmuv3_classes;

static inline struct pmuv3_class *pmuv3_class_of(const struct pmuctl_pmu *pmu)
{
	return container_of(pmu, struct pmuv3_class, pmu);
}

/* The built-in driver of an online CPU, or NULL. */
struct arm_pmu *pmuctl_lease_find_builtin(unsigned int cpu);

/* For struct pmuctl_pmu_ops. */
void pmuctl_lease_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle);
int pmuctl_lease_claim(struct pmuctl_pmu *pmu);
int pmuctl_lease_take(struct pmuctl_pmu *pmu, unsigned int cpu);
void pmuctl_lease_return(struct pmuctl_pmu *pmu, unsigned int cpu);

int pmuctl_lease_init(void);
void pmuctl_lease_exit(void);

#endif
