/* SPDX-License-Identifier: GPL-2.0-only */
/* A bid is one group's claim on one bank's counters. Everything here runs in a section. */
#ifndef PMUCTL_BID_H
#define PMUCTL_BID_H

#include "schedule/counter.h"

struct pmuctl_bid {
	const struct pmuctl_group *group;
	struct pmuctl_context *context;
	struct pmuctl_counter *counters;
	bool running;
	bool chosen;			/* only during a reschedule */
	u32 evicted_in;			/* an epoch of its context */
	u64 slots;			/* that it occupies */
	u64 time_running;
	u64 updated_at;

	/* For a group that needs counters */
	struct list_head in_line;
	u64 ticket;			/* the lowest is served first */
	u64 turn_used;			/* time that it ran while another of its rank waited */
};

#define pmuctl_for_each_counter_of(counter, bid) \
	for (counter = (bid)->counters; counter < (bid)->counters + (bid)->group->nr_events; \
	     counter++)

static inline struct pmuctl_bid *pmuctl_take_bid(struct pmuctl_bank *bank, u64 *slots)
{
	struct pmuctl_bid *bid;

	if (!*slots)
		return NULL;
	bid = bank->slots[__ffs64(*slots)].counter->bid;
	*slots &= ~bid->slots;
	return bid;
}

/* The slots must be those of whole bids. */
#define pmuctl_for_each_bid(bid, bank, slots) \
	for (u64 left = (slots); ((bid) = pmuctl_take_bid(bank, &left));)

/* The caller has given each counter its slot, and enables them afterwards. */
void pmuctl_bid_start(struct pmuctl_bid *bid, u64 slots, u64 now);
/* These three are for one that runs. */
void pmuctl_bid_update(struct pmuctl_bid *bid, u64 now);
void pmuctl_bid_reload(struct pmuctl_bid *bid, u64 now);
/* The caller has disabled its slots. */
void pmuctl_bid_stop(struct pmuctl_bid *bid, u64 now);

#endif
