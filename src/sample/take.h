/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of sampler.c that each sample runs. It is inline, for the overflow's handler. */
#ifndef PMUCTL_TAKE_H
#define PMUCTL_TAKE_H

#include "sample/emit.h"
#include "sample/sampler.h"
#include "sample/throttle.h"

/* A shorter one is written so quickly that it is not worth a look at the clock. */
#define PMUCTL_LONG_RECORD	256

size_t pmuctl_sampler_record_skidded(struct pmuctl_sampler *sampler, struct pmuctl_place place,
				     u64 weight, u64 now);
void pmuctl_sampler_adapt(struct pmuctl_sampler *sampler, u64 weight);
void pmuctl_sampler_throttle(struct pmuctl_sampler *sampler);

/* In the middle of a switch, the site already belongs to the incoming task. */
static inline struct task_struct *pmuctl_sampler_task(const struct pmuctl_sampler *sampler)
{
	return sampler->site->task ?: current;
}

static inline bool pmuctl_sampler_excludes(const struct pmuctl_sampler *sampler, bool in_user)
{
	return sampler->counter->event->request->flags &
	       (in_user ? PMUCTL_EVENT_NO_USER : PMUCTL_EVENT_NO_KERNEL);
}

static inline void pmuctl_sampler_write(struct pmuctl_sampler *sampler,
					const struct pmuctl_place *place, u64 weight, u64 now)
{
	struct pmuctl_ledger *ledger = &sampler->ledger;
	size_t size;

	if (unlikely(!place->in_user && pmuctl_sampler_excludes(sampler, false)))
		size = pmuctl_sampler_record_skidded(sampler, *place, weight, now);
	else
		size = pmuctl_record_sample(sampler->site, &sampler->stream,
					    pmuctl_sampler_task(sampler), place, weight, now);
	if (unlikely(!size)) {
		ledger->lost += weight;
		ledger->nr_lost++;
		return;
	}
	ledger->written += weight;
	ledger->nr_written++;
	/* Or it could hide among the interrupts that a driver does not time. */
	if (unlikely(size >= PMUCTL_LONG_RECORD))
		pmuctl_throttle_note(now);
}

/* By how many events the sample is late, if that is more than skid explains. */
static inline u64 pmuctl_sampler_lateness(const struct pmuctl_sampler *sampler, u64 count,
					  u64 weight)
{
	s64 late = count - sampler->period.due;

	if (likely(late <= (s64)(weight / 4)))
		return 0;
	/* The time that a timer takes to wake an idle CPU is nobody's loss. */
	return pmuctl_counter_runs_freely(sampler->counter) && is_idle_task(current) ? 0 : late;
}

/* With no place, the period ends without a sample. now is the clock of the records. */
static inline void pmuctl_sampler_take(struct pmuctl_sampler *sampler,
				       const struct pmuctl_place *place, u64 now)
{
	u64 count = sampler->counter->count, weight = pmuctl_period_weight(&sampler->period, count);
	struct pmuctl_debt *debt = this_cpu_ptr(&pmuctl_debt);
	u64 late;

	/* Or each of thousands of samplers would write one more, all in one interrupt. */
	if (unlikely(pmuctl_throttle_is_overdrawn(debt, now)))
		sampler->ledger.throttled += weight;
	else if (likely(place && !sampler->site->is_barred))
		pmuctl_sampler_write(sampler, place, weight, now);
	else
		sampler->ledger.filtered += weight;

	late = pmuctl_sampler_lateness(sampler, count, weight);
	if (sampler->interval)
		pmuctl_sampler_adapt(sampler, weight);
	pmuctl_period_advance(&sampler->period, count);
	if (unlikely(!pmuctl_throttle_charge(debt, now, late, weight)))
		pmuctl_sampler_throttle(sampler);
}

#endif
