// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ptrace.h>
#include <linux/sched/clock.h>
#include <linux/timekeeping.h>

#include <asm/irq_regs.h>

#include "compat/compat.h"
#include "count/site.h"
#include "sample/sampler.h"
#include "sample/stack.h"
#include "sample/throttle.h"
#include "schedule/section.h"

/* A shorter one is written so quickly that it is not worth a look at the clock. */
#define LONG_RECORD	256

/* In the middle of a switch, the site already belongs to the incoming task. */
static struct task_struct *sampled_task(const struct pmuctl_sampler *sampler)
{
	return sampler->site->task ?: current;
}

static bool mode_is_excluded(const struct pmuctl_sampler *sampler, bool in_user)
{
	return sampler->counter->event->request->flags &
	       (in_user ? PMUCTL_EVENT_NO_USER : PMUCTL_EVENT_NO_KERNEL);
}

/* A user event's interrupt skidded: name where user mode was left. */
static noinline size_t record_skidded(struct pmuctl_sampler *sampler, struct pmuctl_place place,
				      u64 weight, u64 now)
{
	struct task_struct *task = sampled_task(sampler);

	place.ip = pmuctl_stack_user_ip(task, &place);
	place.in_user = true;
	return pmuctl_record_sample(sampler->site, &sampler->stream, task, &place, weight, now);
}

static void write_sample(struct pmuctl_sampler *sampler, const struct pmuctl_place *place,
			 u64 weight, u64 now)
{
	struct pmuctl_ledger *ledger = &sampler->ledger;
	size_t size;

	if (unlikely(!place->in_user && mode_is_excluded(sampler, false)))
		size = record_skidded(sampler, *place, weight, now);
	else
		size = pmuctl_record_sample(sampler->site, &sampler->stream, sampled_task(sampler),
					    place, weight, now);
	if (unlikely(!size)) {
		ledger->lost += weight;
		ledger->nr_lost++;
		return;
	}
	ledger->written += weight;
	ledger->nr_written++;
	/* Or it could hide among the interrupts that a driver does not time. */
	if (size >= LONG_RECORD)
		pmuctl_throttle_note(now);
}

static u64 site_time(const struct pmuctl_site *site, u64 now)
{
	return site->time_enabled + now - site->updated_at;
}

static noinline void adapt_period(struct pmuctl_sampler *sampler, u64 weight)
{
	u64 time = site_time(sampler->site, local_clock());

	pmuctl_period_adapt(&sampler->period, weight, time - sampler->sampled_at,
			    sampler->interval);
	sampler->sampled_at = time;
}

static noinline void set_throttled(struct pmuctl_sampler *sampler, bool throttled)
{
	sampler->throttled = throttled;
	pmuctl_record_throttle(sampler->site, &sampler->stream, sampled_task(sampler),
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

static u64 lateness(const struct pmuctl_sampler *sampler)
{
	/* The time that a timer takes to wake an idle CPU is nobody's loss. */
	if (pmuctl_counter_runs_freely(sampler->counter) && is_idle_task(current))
		return 0;
	return max_t(s64, sampler->counter->count - sampler->period.due, 0);
}

/* With no place, the period ends without a sample. */
__flatten void pmuctl_sampler_take(struct pmuctl_sampler *sampler, const struct pmuctl_place *place)
{
	u64 now = ktime_get_mono_fast_ns(), count = sampler->counter->count;
	u64 weight = pmuctl_period_weight(&sampler->period, count), late;
	struct pmuctl_debt *debt = this_cpu_ptr(&pmuctl_debt);

	/* Or each of thousands of samplers would write one more, all in one interrupt. */
	if (unlikely(pmuctl_throttle_is_overdrawn(debt, now)))
		sampler->ledger.throttled += weight;
	else if (likely(place && !sampler->site->is_barred))
		write_sample(sampler, place, weight, now);
	else
		sampler->ledger.filtered += weight;

	late = lateness(sampler);
	if (sampler->interval)
		adapt_period(sampler, weight);
	pmuctl_period_advance(&sampler->period, sampler->counter->count);
	if (unlikely(!pmuctl_throttle_charge(debt, now, late, weight))) {
		set_throttled(sampler, true);
		begin_pause(sampler);
	}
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
	u64 began = ktime_get_mono_fast_ns();

	guard(pmuctl_section)();
	pmuctl_counter_update(sampler->counter);
	if (regs && !mode_is_excluded(sampler, user_mode(regs))) {
		struct pmuctl_place place = pmuctl_place_of(regs);

		pmuctl_sampler_take(sampler, &place);
	} else {
		pmuctl_sampler_take(sampler, NULL);
	}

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
