/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns one counter's events into samples, and accounts for every event. */
#ifndef PMUCTL_SAMPLER_H
#define PMUCTL_SAMPLER_H

#include <linux/hrtimer.h>

#include "sample/period.h"
#include "sample/record.h"
#include "schedule/counter.h"

struct pmuctl_sampler {
	struct pmuctl_counter *counter;
	struct pmuctl_site *site;
	struct pmuctl_period period;
	struct pmuctl_stream stream;
	struct pmuctl_ledger ledger;	/* but for count and open */
	u32 interval;			/* ns to aim at; 0 for a fixed period */
	u64 sampled_at;			/* in the site's time */
	bool throttled;
	struct list_head throttle_node;	/* while it is that and runs */
	u64 throttled_at;
	struct hrtimer timer;		/* a clock has no interrupt of its own */
};

struct pmuctl_sampler *pmuctl_sampler_create(struct pmuctl_counter *counter,
					     struct pmuctl_site *site);
void pmuctl_sampler_destroy(struct pmuctl_sampler *sampler);
/* The monitor must be stopped. */
void pmuctl_sampler_add_ledger(const struct pmuctl_sampler *sampler,
			       struct pmuctl_ledger *sum);

/* The rest runs in a section on the site's CPU, with the count up to date. */

static inline bool pmuctl_sampler_is_due(const struct pmuctl_sampler *sampler, u64 count)
{
	return !sampler->throttled && pmuctl_period_is_due(&sampler->period, count);
}

static inline u64 pmuctl_sampler_distance(const struct pmuctl_sampler *sampler)
{
	if (unlikely(sampler->throttled))
		return U64_MAX;
	return pmuctl_period_distance(&sampler->period, sampler->counter->count);
}

/* What to write to a hardware counter, whether or not it samples. */
static inline u64 pmuctl_next_preload(const struct pmuctl_counter *counter)
{
	u64 distance = counter->sampler ? pmuctl_sampler_distance(counter->sampler) : U64_MAX;

	if (unlikely(distance > counter->mask - counter->farthest))
		return counter->farthest;
	return -distance & counter->mask & ~(u64)counter->event->encoding.period_mask;
}

void pmuctl_sampler_set_timer(struct pmuctl_sampler *sampler);
void pmuctl_sampler_unthrottle(struct pmuctl_sampler *sampler);
void pmuctl_sampler_start(struct pmuctl_sampler *sampler);
void pmuctl_sampler_stop(struct pmuctl_sampler *sampler);

#endif
