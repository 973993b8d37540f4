/* SPDX-License-Identifier: GPL-2.0-only */
/* A bid is one group's claim on one bank's counters. Everything here runs in a section. */
#ifndef PMUCTL_BID_H
#define PMUCTL_BID_H

#include "schedule/counter.h"

struct pmuctl_bid {
	const struct pmuctl_group *group;
	struct pmuctl_context *context;
	struct pmuctl_bank *bank;
	struct pmuctl_counter *counters;
	struct pmuctl_counter *counters_end;
	bool running;
	bool has_moved;			/* its counters may not be seated at home */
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
	for (counter = (bid)->counters; counter < (bid)->counters_end; counter++)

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

void pmuctl_bid_seat_at_home(struct pmuctl_bid *bid);

/* What the functions below do for a group that is not plain. */
void pmuctl_bid_start_each(struct pmuctl_bid *bid);
void pmuctl_bid_update_each(struct pmuctl_bid *bid, u64 elapsed);
void pmuctl_bid_stop_samplers(struct pmuctl_bid *bid);

/* The caller has seated its counters, and starts the slots afterwards. */
static inline void pmuctl_bid_start(struct pmuctl_bid *bid, u64 slots, u64 now)
{
	struct pmuctl_counter *counter = bid->counters, *end = bid->counters_end;
	struct pmuctl_bank *bank = bid->bank;

	bid->running = true;
	bid->updated_at = now;
	bid->slots = slots;
	bank->used |= slots;
	if (unlikely(!bid->group->is_plain || slots & ~bank->selected)) {
		pmuctl_bid_start_each(bid);
		return;
	}
	do {
		u64 raw = counter->farthest;

		bank->values[counter->slot] = raw;
		counter->raw = raw;
		pmuctl_counter_occupy(counter, bank);
	} while (++counter < end);
}

/* The rest is for one that runs. For these two, the bank has its slots' values. */
static inline void pmuctl_bid_update(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_counter *counter = bid->counters, *end = bid->counters_end;
	const u64 *values = bid->bank->values;
	u64 elapsed = now - bid->updated_at;

	bid->time_running += elapsed;
	bid->updated_at = now;
	if (unlikely(!bid->group->is_plain)) {
		pmuctl_bid_update_each(bid, elapsed);
		return;
	}
	do {
		pmuctl_counter_advance(counter, values[counter->slot]);
	} while (++counter < end);
}

static inline void pmuctl_bid_stop(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_bank *bank = bid->bank;

	pmuctl_bid_update(bid, now);
	if (unlikely(!bid->group->is_plain)) {
		pmuctl_bid_stop_samplers(bid);
		bank->exclusive &= !bid->group->exclusive;
	}
	pmuctl_bank_collect_spoils(bank, bid->slots);
	bank->used &= ~bid->slots;
	bid->slots = 0;
	bid->running = false;
}

/* The registers were lost since its last update. Those of its software events were not. */
void pmuctl_bid_reload(struct pmuctl_bid *bid, u64 now);

#endif
