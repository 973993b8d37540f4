/* SPDX-License-Identifier: GPL-2.0-only */
/* A context carries out one plan on one CPU, sharing that CPU's bank. */
#ifndef PMUCTL_CONTEXT_H
#define PMUCTL_CONTEXT_H

#include "count/counter.h"

/* How a group has fared. Only waiting is timed, since that is the rare case. */
struct pmuctl_wait {
	bool waiting;
	u64 since;
	u64 total;
};

struct pmuctl_context {
	const struct pmuctl_plan *plan;
	struct pmuctl_bank *bank;
	struct list_head node;			/* in the bank, while started */
	u64 slots;				/* that it occupies */
	struct pmuctl_counter *counters;	/* one for each planned event */
	struct pmuctl_wait *waits;		/* one for each group */
};

struct pmuctl_site;

/* After a failure, the context is still to destroy. */
int pmuctl_context_init(struct pmuctl_context *context,
			const struct pmuctl_plan *plan, struct pmuctl_site *site);
void pmuctl_context_destroy(struct pmuctl_context *context);

/* The rest runs on the bank's CPU, in a section. now is local_clock(). */
void pmuctl_context_start(struct pmuctl_context *context, u64 now);
void pmuctl_context_update(struct pmuctl_context *context, u64 now);
void pmuctl_context_stop(struct pmuctl_context *context, u64 now);

/* The driver has claimed the CPU, or is about to release it. */
void pmuctl_bank_open(struct pmuctl_bank *bank);
void pmuctl_bank_close(struct pmuctl_bank *bank);

#endif
