/* SPDX-License-Identifier: GPL-2.0-only */
/* A context carries out one plan on one bank, which it shares with other contexts. */
#ifndef PMUCTL_CONTEXT_H
#define PMUCTL_CONTEXT_H

#include "schedule/bid.h"
#include "schedule/schedule.h"

struct pmuctl_context {
	const struct pmuctl_plan *plan;
	struct pmuctl_bank *bank;
	struct list_head node;			/* in the bank, while started */
	u64 slots;				/* that it occupies */
	struct pmuctl_counter *counters;	/* one for each planned event */
	struct pmuctl_bid *bids;		/* one for each group, allocated with those */
	struct pmuctl_bid *bids_end;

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
	bid->ticket = ++bid->bank->last_ticket;
	list_move_tail(&bid->in_line, &bid->context->flexible);
}

/* After a failure, the context is still to destroy. */
int pmuctl_context_init(struct pmuctl_context *context, const struct pmuctl_plan *plan,
			struct pmuctl_bank *bank, struct pmuctl_site *site);
void pmuctl_context_destroy(struct pmuctl_context *context);

/* The rest needs the right to touch the bank. now is the bank's clock. */

/* Acts on the bids that run. Unless some need no counter, it does not look at those that wait. */
static __always_inline void pmuctl_context_visit(struct pmuctl_context *context,
						 void (*act)(struct pmuctl_bid *bid, u64 now),
						 u64 now)
{
	struct pmuctl_bid *bid = context->bids;

	if (unlikely(context->plan->needs_schedule && !context->plan->has_free_groups)) {
		pmuctl_for_each_bid(bid, context->bank, context->slots)
			act(bid, now);
		return;
	}
	do {
		if (bid->running)
			act(bid, now);
	} while (++bid < context->bids_end);
}

/* The usual case: all its groups can have the counters that were planned for them. */
static inline bool pmuctl_context_can_go_home(const struct pmuctl_context *context)
{
	const struct pmuctl_plan *plan = context->plan;
	const struct pmuctl_bank *bank = context->bank;

	return (!plan->needs_schedule && !(bank->used & plan->homes) && !bank->waiting &&
		!bank->exclusive && context->evicted_in != READ_ONCE(context->epoch)) ||
	       !plan->homes;
}

void pmuctl_context_get_in_line(struct pmuctl_context *context, u64 now);

/* These two are for one that is started: its bids ask for counters, or give them up. */
static inline void pmuctl_context_enter(struct pmuctl_context *context, u64 now)
{
	struct pmuctl_bank *bank = context->bank;
	struct pmuctl_bid *bid = context->bids;

	if (unlikely(bank->pmu->wrap_ms))
		pmuctl_bank_keep_polling(bank);
	if (unlikely(!pmuctl_context_can_go_home(context))) {
		pmuctl_context_get_in_line(context, now);
		return;
	}
	do {
		if (unlikely(bid->has_moved))
			pmuctl_bid_seat_at_home(bid);
		pmuctl_bid_start(bid, bid->group->homes, now);
	} while (++bid < context->bids_end);
	context->slots = context->plan->homes;
	pmuctl_bank_start(bank, context->slots);
}

static inline void pmuctl_context_vacate(struct pmuctl_context *context, u64 now)
{
	pmuctl_bank_stop(context->bank, context->slots);
	pmuctl_context_visit(context, pmuctl_bid_stop, now);
	context->slots = 0;
	context->entered_at = 0;
}

static inline void pmuctl_context_start(struct pmuctl_context *context, u64 now)
{
	list_add_tail(&context->node, &context->bank->contexts[context->plan->owner]);
	if (likely(context->bank->held))
		pmuctl_context_enter(context, now);
}

static inline void pmuctl_context_update(struct pmuctl_context *context, u64 now)
{
	pmuctl_bank_inspect(context->bank, context->slots);
	pmuctl_context_visit(context, pmuctl_bid_update, now);
	pmuctl_bank_collect_spoils(context->bank, context->slots);
}

static inline void pmuctl_context_stop(struct pmuctl_context *context, u64 now)
{
	if (unlikely(context->bank->waiting))
		pmuctl_schedule_request(context->bank, context->plan->best_rank);
	pmuctl_context_vacate(context, now);
	list_del(&context->node);
}

#endif
