// SPDX-License-Identifier: GPL-2.0-only
/*
 * Bounds what sampling takes from a CPU, over all monitors. Each sample runs up
 * a debt of time, and the clock pays it off. When the debt passes a limit,
 * samplers pause for as long as it takes to pay that much.
 */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/irq_work.h>
#include <linux/math64.h>
#include <linux/sched/clock.h>

#include "bounds.h"
#include "compat/compat.h"
#include "sample/sampler.h"
#include "sample/throttle.h"
#include "schedule/section.h"

#define LEAST_CHARGE	(NSEC_PER_SEC / PMUCTL_MAX_SAMPLE_RATE)
/* What seems to take longer was not our doing: a hypervisor's, say. */
#define MOST_CHARGE	(2 * NSEC_PER_MSEC)
#define DEBT_LIMIT	(10ULL * NSEC_PER_MSEC)

struct throttle {
	u64 paid_at;			/* when the debt will be zero */
	u64 sampled_at;
	u64 interrupt_ns;		/* of the last one, until a sample has paid for it */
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
	if (likely(late <= weight / 4) || gap > MOST_CHARGE)
		return 0;
	return late < weight ? mul_u64_u64_div_u64(gap, late, weight) : gap;
}

void pmuctl_report_interrupt(u64 nanoseconds)
{
	__this_cpu_write(throttles.interrupt_ns, nanoseconds);
}
EXPORT_SYMBOL_GPL(pmuctl_report_interrupt);

bool pmuctl_throttle_is_overdrawn(u64 now)
{
	return __this_cpu_read(throttles.paid_at) > now + DEBT_LIMIT;
}

bool pmuctl_throttle_charge(u64 began, u64 late, u64 weight)
{
	struct throttle *throttle = this_cpu_ptr(&throttles);
	u64 now = local_clock();
	u64 cost = max(now - began, throttle->interrupt_ns);
	/* The factors keep the whole cost to about half of the CPU. */
	u64 charge = clamp_t(u64, 4 * cost, LEAST_CHARGE, MOST_CHARGE) +
		     2 * time_late(began - throttle->sampled_at, late, weight);

	throttle->interrupt_ns = 0;
	throttle->sampled_at = began;
	/* Capped, so that one monitor's excess does not silence later ones. */
	throttle->paid_at = min(max(throttle->paid_at, began) + charge, now + 2 * DEBT_LIMIT);
	return !pmuctl_throttle_is_overdrawn(now);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_throttle_charge);

bool pmuctl_throttle_in_debt(void)
{
	return __this_cpu_read(throttles.paid_at) > local_clock();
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
	u64 now = local_clock();

	hrtimer_start(&throttle->timer, max(throttle->paid_at, now) - now,
		      HRTIMER_MODE_REL_PINNED_HARD);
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
			      HRTIMER_MODE_REL_PINNED_HARD);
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
