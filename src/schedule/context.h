/* SPDX-License-Identifier: GPL-2.0-only */
/* A context carries out one plan on one bank, which it shares with other contexts. */
#ifndef PMUCTL_CONTEXT_H
#define PMUCTL_CONTEXT_H

#include "schedule/bid.h"

struct pmuctl_context {
	const struct pmuctl_plan *plan;
	struct pmuctl_bank *bank;
	struct list_head node;			/* in the bank, while started */
	u64 slots;				/* that it occupies */
	struct pmuctl_counter *counters;	/* one for each planned event */
	struct pmuctl_bid *bids;		/* one for each group */

	/* The bids that need counters. The flexible ones are in the order of their tickets. */
	struct list_head pinned;
	struct list_head flexible;
	struct pmuctl_bid *next_in_line;	/* only during a reschedule */
	u64 entered_at;				/* until the reschedule for that; else 0 */

	u32 epoch;				/* a START after an eviction begins one */
	u32 evicted_in;				/* the latest of its bids' */
};

struct pmuctl_site;

static inline bool pmuctl_bid_is_evicted(const struct pmuctl_bid *bid)
{
	return bid->evicted_in == READ_ONCE(bid->context->epoch);
}

static inline void pmuctl_bid_go_to_back(struct pmuctl_bid *bid)
{
	bid->turn_used = 0;
	bid->ticket = ++bid->context->bank->last_ticket;
	list_move_tail(&bid->in_line, &bid->context->flexible);
}

/* After a failure, the context is still to destroy. */
int pmuctl_context_init(struct pmuctl_context *context, const struct pmuctl_plan *plan,
			struct pmuctl_bank *bank, struct pmuctl_site *site);
void pmuctl_context_destroy(struct pmuctl_context *context);

/* The rest needs the right to touch the bank. now is the bank's clock. */
void pmuctl_context_start(struct pmuctl_context *context, u64 now);
void pmuctl_context_update(struct pmuctl_context *context, u64 now);
void pmuctl_context_stop(struct pmuctl_context *context, u64 now);
/* For one that is started: its bids ask for counters, or give them up. */
void pmuctl_context_enter(struct pmuctl_context *context, u64 now);
void pmuctl_context_vacate(struct pmuctl_context *context, u64 now);

/* Acts on the bids that run, without looking at those that wait. */
static __always_inline void pmuctl_context_visit(struct pmuctl_context *context,
						 void (*act)(struct pmuctl_bid *bid, u64 now),
						 u64 now)
{
	const struct pmuctl_plan *plan = context->plan;
	struct pmuctl_bid *bid;

	pmuctl_for_each_bid(bid, context->bank, context->slots)
		act(bid, now);
	for (u32 i = 0; plan->has_free_groups && i < plan->nr_groups; i++) {
		if (!plan->groups[i].homes && context->bids[i].running)
			act(&context->bids[i], now);
	}
}

#endif
