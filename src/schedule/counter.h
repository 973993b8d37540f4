/* SPDX-License-Identifier: GPL-2.0-only */
/* One event's count on one CPU. Everything here runs in a section. */
#ifndef PMUCTL_COUNTER_H
#define PMUCTL_COUNTER_H

#include "count/plan.h"
#include "schedule/bank.h"
#include "schedule/wrap.h"

struct pmuctl_counter {
	const struct pmuctl_planned *event;
	struct pmuctl_bid *bid;
	struct pmuctl_sampler *sampler;	/* NULL if it only counts */
	u64 count;
	u64 raw;			/* the register when count was right */
	u64 mask;
	u64 farthest;			/* the value that puts an overflow off the longest */
	u32 nr_spoils;
	u8 slot;
};

static inline bool pmuctl_counter_runs_freely(const struct pmuctl_counter *counter)
{
	return !counter->event->encoding.counters;
}

static inline u64 pmuctl_counter_read_raw(const struct pmuctl_counter *counter)
{
	const struct pmuctl_planned *event = counter->event;

	return pmuctl_driver(event->pmu)->read(event->pmu, counter->slot, &event->encoding);
}

static inline void pmuctl_counter_advance(struct pmuctl_counter *counter, u64 raw)
{
	counter->count += pmuctl_wrap_delta(counter->raw, raw, counter->mask);
	counter->raw = raw;
}

static inline void pmuctl_counter_update(struct pmuctl_counter *counter)
{
	pmuctl_counter_advance(counter, pmuctl_counter_read_raw(counter));
}

/* For one that needs a slot, and does not run. */
void pmuctl_counter_seat(struct pmuctl_counter *counter, const struct pmuctl_bank *bank,
			 unsigned int slot);
void pmuctl_counter_select(struct pmuctl_counter *counter, struct pmuctl_bank *bank);

/* The slot's config must be valid. */
static inline void pmuctl_counter_occupy(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	const struct pmuctl_encoding *encoding = &counter->event->encoding;
	struct pmuctl_slot *slot = &bank->slots[counter->slot];

	slot->counter = counter;
	if (unlikely(slot->config != encoding->config || slot->config1 != encoding->config1))
		pmuctl_counter_select(counter, bank);
}

/* The caller has seated it, and starts its slot afterwards. */
void pmuctl_counter_start(struct pmuctl_counter *counter, struct pmuctl_bank *bank);
/* Arranges the next interrupt. What was counted since the last update is lost. */
void pmuctl_counter_arm(struct pmuctl_counter *counter);

/* For a counter that has run on since its last update. */
static inline void pmuctl_counter_rearm(struct pmuctl_counter *counter)
{
	pmuctl_counter_update(counter);
	pmuctl_counter_arm(counter);
}

#endif
