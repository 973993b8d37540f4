/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_EVENTS_H
#define PMUCTL_ARM64_EVENTS_H

#include <pmuctl/driver.h>

#define PMUV3_CYCLE_COUNTER	31

/* What one class of CPUs has. */
struct pmuv3_model {
	u64 pmceid[2];
	u16 last_event;		/* the highest event number that fits */
	u8 nr_counters;		/* besides the cycle counter */
	bool long_counters;	/* they have 64 bits */
};

/* Leaves only what the other model has too. */
void pmuctl_pmuv3_intersect(struct pmuv3_model *model, const struct pmuv3_model *other);
/* Whether the model has all that the other has. */
bool pmuctl_pmuv3_includes(const struct pmuv3_model *model, const struct pmuv3_model *other);
/* The encoding's config is the value for PMEVTYPER. */
enum pmuctl_reason pmuctl_pmuv3_encode(const struct pmuv3_model *model,
				       const struct pmuctl_event *event,
				       struct pmuctl_encoding *encoding);

#endif
