/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ASSIGN_H
#define PMUCTL_ASSIGN_H

#include "count/plan.h"

/* Which event of a group each hardware counter goes to. */
struct pmuctl_assignment {
	u64 slots;
	u64 seconds;				/* occupied by the pairs in slots */
	u16 event[PMUCTL_MAX_COUNTERS];		/* valid for those in slots */
};

bool pmuctl_assign(struct pmuctl_assignment *assignment,
		   const struct pmuctl_planned *events, u32 nr_events, u64 free);

#endif
