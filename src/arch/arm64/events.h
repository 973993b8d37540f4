/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_EVENTS_H
#define PMUCTL_ARM64_EVENTS_H

#include <pmuctl/driver.h>

#define PMUV3_CYCLE_COUNTER	31

/* PMCEID describes these many events from 0, and as many from 0x4000. */
#define PMUV3_NR_COMMON		0x40

enum pmuv3_el2 {
	PMUV3_EL2_ABSENT,
	PMUV3_EL2_HYPERVISOR,
	PMUV3_EL2_KERNEL,
};

/* What one class of CPUs has. */
struct pmuv3_model {
	u64 pmceid[2];
	u16 last_event;		/* the highest event number that fits */
	u8 nr_counters;		/* besides the cycle counter */
	bool long_counters;	/* they have 64 bits */
	enum pmuv3_el2 el2;
};

/* What users can ask for by name. */
struct pmuv3_names {
	struct pmuctl_named_event events[2 * PMUV3_NR_COMMON];
	struct pmuctl_field field;
};

/* Leaves only what the other model has too. */
void pmuctl_pmuv3_intersect(struct pmuv3_model *model, const struct pmuv3_model *other);
/* Whether the model has all that the other has. */
bool pmuctl_pmuv3_includes(const struct pmuv3_model *model, const struct pmuv3_model *other);
/* The encoding's config is the value for PMEVTYPER. */
enum pmuctl_reason pmuctl_pmuv3_encode(const struct pmuv3_model *model,
				       const struct pmuctl_event *event,
				       struct pmuctl_encoding *encoding);
/* Gives a PMU the architecture's names for the common events that its model has. */
void pmuctl_pmuv3_add_names(const struct pmuv3_model *model, struct pmuv3_names *names,
			    struct pmuctl_pmu *pmu);

#endif
