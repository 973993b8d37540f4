// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ktime.h>
#include <linux/ptrace.h>
#include <linux/sched/clock.h>

#include <asm/irq_regs.h>

#include "compat/compat.h"
#include "sample/take.h"
#include "schedule/section.h"

/* A user event's interrupt skidded: name where user mode was left. */
size_t pmuctl_sampler_record_skidded(struct pmuctl_sampler *sampler, struct pmuctl_place place,
				     u64 weight, u64 now)
{
	struct task_struct *task = pmuctl_sampler_task(sampler);

	place.ip = pmuctl_stack_user_ip(task, &place);
	place.in_user = true;
	return pmuctl_record_sample(sampler->site, &sampler->stream, task, &place, weight, now);
}

static u64 site_time(const struct pmuctl_site *site, u64 now)
{
	return site->time_enabled + now - site->updated_at;
}

void pmuctl_sampler_adapt(struct pmuctl_sampler *sampler, u64 weight)
{
	u64 time = site_time(sampler->site, local_clock());

	pmuctl_period_adapt(&sampler->period, weight, time - sampler->sampled_at,
			    sampler->interval);
	sampler->sampled_at = time;
}

static void set_throttled(struct pmuctl_sampler *sampler, bool throttled)
{
	sampler->throttled = throttled;
	pmuctl_record_throttle(sampler->site, &sampler->stream, pmuctl_sampler_task(sampler),
			       throttled ? PERF_RECORD_THROTTLE : PERF_RECORD_UNTHROTTLE);
}

static void begin_pause(struct pmuctl_sampler *sampler)
{
	sampler->throttled_at = local_clock();
	pmuctl_throttle_add(sampler);
}

static void end_pause(struct pmuctl_sampler *sampler)
{
	u64 count = sampler->counter->count, paused = local_clock() - sampler->throttled_at;

	list_del_init(&sampler->throttle_node);
	sampler->ledger.throttled += pmuctl_period_weight(&sampler->period, count);
	sampler->ledger.time_throttled += paused;
	sampler->sampled_at += paused;
	pmuctl_period_advance(&sampler->period, count);
}

void pmuctl_sampler_throttle(struct pmuctl_sampler *sampler)
{
	set_throttled(sampler, true);
	begin_pause(sampler);
}

void pmuctl_sampler_unthrottle(struct pmuctl_sampler *sampler)
{
	end_pause(sampler);
	set_throttled(sampler, false);
}

void pmuctl_sampler_set_timer(struct pmuctl_sampler *sampler)
{
	if (!sampler->throttled)
		hrtimer_start(&sampler->timer, pmuctl_sampler_distance(sampler), PMUCTL_TIMER_MODE);
}

/* The timer decides that a sample is due: its clock and the count may drift. */
static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	struct pmuctl_sampler *sampler = container_of(timer, struct pmuctl_sampler, timer);
	struct pt_regs *regs = get_irq_regs();
	bool is_wanted = regs && !pmuctl_sampler_excludes(sampler, user_mode(regs));
	struct pmuctl_place place;
	u64 began;

	guard(pmuctl_section)();
	/* Only now, or an NMI could put a later time in the ring first. */
	began = ktime_get_mono_fast_ns();
	pmuctl_counter_update(sampler->counter);
	if (is_wanted)
		place = pmuctl_place_of(regs);
	pmuctl_sampler_take(sampler, is_wanted ? &place : NULL, began);

	pmuctl_throttle_note(began);
	if (sampler->throttled)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, ktime_get() + pmuctl_sampler_distance(sampler));
	return HRTIMER_RESTART;
}

/* A throttle outlasts a switch, or frequent switches would defeat it. */
void pmuctl_sampler_start(struct pmuctl_sampler *sampler)
{
	if (likely(!sampler->throttled) || !list_empty(&sampler->throttle_node))
		return;
	if (pmuctl_throttle_in_debt())
		begin_pause(sampler);
	else
		set_throttled(sampler, false);
}

void pmuctl_sampler_stop(struct pmuctl_sampler *sampler)
{
	/* Its callback runs on this CPU with interrupts off, so not now. */
	if (pmuctl_counter_runs_freely(sampler->counter))
		hrtimer_try_to_cancel(&sampler->timer);
	if (unlikely(sampler->throttled))
		end_pause(sampler);
}

struct pmuctl_sampler *pmuctl_sampler_create(struct pmuctl_counter *counter,
					     struct pmuctl_site *site)
{
	const struct pmuctl_planned *event = counter->event;
	u64 least = event->encoding.min_period ?: 1, length = event->request->period;
	struct pmuctl_sampler *sampler = pmuctl_site_alloc(site->cpu, sizeof(*sampler));

	if (!sampler)
		return NULL;

	if (event->request->flags & PMUCTL_EVENT_FREQUENCY) {
		length = NSEC_PER_SEC / (u32)event->request->period;
		/* Too short a first period costs a few samples; too long, all. */
		if (!(event->encoding.flags & PMUCTL_ENCODING_CLOCK)) {
			sampler->interval = length;
			length = least;
		}
	}
	sampler->counter = counter;
	sampler->site = site;
	sampler->stream.id = event->index + 1;
	pmuctl_period_init(&sampler->period, length, least);
	INIT_LIST_HEAD(&sampler->throttle_node);
	hrtimer_setup(&sampler->timer, timer_expired, CLOCK_MONOTONIC, PMUCTL_TIMER_MODE);
	return sampler;
}

void pmuctl_sampler_destroy(struct pmuctl_sampler *sampler)
{
	kvfree(sampler);
}

void pmuctl_sampler_add_ledger(const struct pmuctl_sampler *sampler,
			       struct pmuctl_ledger *sum)
{
	const struct pmuctl_ledger *ledger = &sampler->ledger;

	sum->count += sampler->counter->count;
	sum->open += pmuctl_period_weight(&sampler->period, sampler->counter->count);
	sum->written += ledger->written;
	sum->lost += ledger->lost;
	sum->throttled += ledger->throttled;
	sum->filtered += ledger->filtered;
	sum->nr_written += ledger->nr_written;
	sum->nr_lost += ledger->nr_lost;
	sum->time_throttled += ledger->time_throttled;
}
