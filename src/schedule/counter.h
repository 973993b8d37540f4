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

static inline void pmuctl_counter_update(struct pmuctl_counter *counter)
{
	u64 raw = pmuctl_counter_read_raw(counter);

	counter->count += pmuctl_wrap_delta(counter->raw, raw, counter->mask);
	counter->raw = raw;
}

void pmuctl_counter_arm(struct pmuctl_counter *counter);
void pmuctl_counter_start(struct pmuctl_counter *counter, struct pmuctl_bank *bank);
void pmuctl_counter_stop(struct pmuctl_counter *counter);

/* For a counter that has run on since its last update. */
static inline void pmuctl_counter_rearm(struct pmuctl_counter *counter)
{
	pmuctl_counter_update(counter);
	pmuctl_counter_arm(counter);
}

#endif
