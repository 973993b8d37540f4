// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/irq_work.h>
#include <linux/ktime.h>
#include <linux/math64.h>

#include "compat/compat.h"
#include "sample/sampler.h"
#include "sample/throttle.h"
#include "schedule/section.h"

/* What seems to take longer was not our doing: a hypervisor's, say. */
#define MOST_CHARGE	(2 * NSEC_PER_MSEC)
/* These keep the whole cost to about half of the CPU. */
#define COST_FACTOR	4
#define LATE_FACTOR	2
/* While interrupts are so brief that they pay the least charge, few need timing. */
#define NR_UNTIMED	15

DEFINE_PER_CPU(struct pmuctl_debt, pmuctl_debt);

struct throttle {
	struct list_head samplers;
	struct irq_work start_timer;	/* an NMI cannot do that itself */
	struct hrtimer timer;
};

static DEFINE_PER_CPU(struct throttle, throttles);

/*
 * The way into and out of the interrupt cannot be timed, and in a virtual machine
 * it is most of the cost. But if it uses up the period, so that the CPU gets
 * nothing else done, then the sample is late by most of its weight.
 */
static u64 time_late(u64 gap, u64 late, u64 weight)
{
	if (!late || gap > MOST_CHARGE)
		return 0;
	return late < weight ? mul_u64_u64_div_u64(gap, late, weight) : gap;
}

unsigned int pmuctl_report_interrupt(u64 nanoseconds)
{
	if (nanoseconds <= PMUCTL_LEAST_CHARGE / COST_FACTOR)
		return NR_UNTIMED;
	__this_cpu_write(pmuctl_debt.unpaid_ns, nanoseconds);
	return 0;
}
EXPORT_SYMBOL_GPL(pmuctl_report_interrupt);

void pmuctl_throttle_note(u64 began)
{
	/* This clock can step back a little in an NMI. */
	s64 elapsed = ktime_get_mono_fast_ns() - began;

	if (elapsed > (s64)__this_cpu_read(pmuctl_debt.unpaid_ns))
		pmuctl_report_interrupt(elapsed);
}

u64 pmuctl_throttle_price(struct pmuctl_debt *debt, u64 now, u64 late, u64 weight)
{
	u64 cost = debt->unpaid_ns;

	debt->unpaid_ns = 0;
	return clamp_t(u64, COST_FACTOR * cost, PMUCTL_LEAST_CHARGE, MOST_CHARGE) +
	       LATE_FACTOR * time_late(now - debt->sampled_at, late, weight);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_throttle_price);

bool pmuctl_throttle_in_debt(void)
{
	return __this_cpu_read(pmuctl_debt.paid_at) > ktime_get_mono_fast_ns();
}

void pmuctl_throttle_add(struct pmuctl_sampler *sampler)
{
	struct throttle *throttle = this_cpu_ptr(&throttles);

	list_add_tail(&sampler->throttle_node, &throttle->samplers);
	irq_work_queue(&throttle->start_timer);
}

static void start_timer(struct irq_work *work)
{
	struct throttle *throttle = container_of(work, struct throttle, start_timer);
	u64 now = ktime_get_mono_fast_ns();

	hrtimer_start(&throttle->timer, max(__this_cpu_read(pmuctl_debt.paid_at), now) - now,
		      PMUCTL_TIMER_MODE);
}

/* The timer of a CPU that went offline expires elsewhere, with nothing to do. */
static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	struct throttle *throttle = container_of(timer, struct throttle, timer);
	struct pmuctl_sampler *sampler, *next;

	if (throttle != this_cpu_ptr(&throttles))
		return HRTIMER_NORESTART;

	guard(pmuctl_section)();
	list_for_each_entry_safe(sampler, next, &throttle->samplers, throttle_node) {
		pmuctl_counter_update(sampler->counter);
		pmuctl_sampler_unthrottle(sampler);
		pmuctl_counter_rearm(sampler->counter);
	}
	return HRTIMER_NORESTART;
}

int pmuctl_throttle_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct throttle *throttle = per_cpu_ptr(&throttles, cpu);

		INIT_LIST_HEAD(&throttle->samplers);
		throttle->start_timer = IRQ_WORK_INIT_HARD(start_timer);
		hrtimer_setup(&throttle->timer, timer_expired, CLOCK_MONOTONIC,
			      PMUCTL_TIMER_MODE);
	}
	return 0;
}

void pmuctl_throttle_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		irq_work_sync(&per_cpu(throttles, cpu).start_timer);
		hrtimer_cancel(&per_cpu(throttles, cpu).timer);
	}
}
