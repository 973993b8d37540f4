// SPDX-License-Identifier: GPL-2.0-only
/* Adds up the sites' counts, and says how far the sum can be trusted. */
#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/rculist.h>

#include "count/site.h"
#include "count/value.h"

/* No counter of a CPU is this fast: it would take 512 events in each cycle, at 8 GHz. */
#define MOST_EVENTS_PER_NS	4096

struct sum {
	struct pmuctl_value value;
	u64 time_estimated;		/* the part of time_enabled that the estimate is for */
	bool spoiled;
	bool evicted;
	bool incomplete;
};

static u64 scale(u64 count, u64 time, u64 time_counted)
{
	u64 bound;

	if (likely(time_counted >= time))
		return count;
	/* A quotient that does not fit would trap. */
	if (check_mul_overflow(div64_u64(count, time_counted), time, &bound) ||
	    check_add_overflow(bound, time, &bound))
		return U64_MAX;
	return mul_u64_u64_div_u64(count, time, time_counted);
}

/* Each site is scaled on its own: one CPU may be busy and crowded, and another idle and not. */
static void add_site(struct sum *sum, const struct pmuctl_site *site, u32 index)
{
	const struct pmuctl_reading *now = &site->latest->events[index - site->part->events.first];
	const struct pmuctl_reading *then = &site->at_reset->events[now - site->latest->events];
	u64 enabled = site->latest->time_enabled - site->at_reset->time_enabled;
	u64 running = now->time_running - then->time_running;
	u64 count = now->count - then->count;

	/* That is no wait for a turn, and nothing says what the rate was there. */
	if (!now->is_served) {
		sum->incomplete |= enabled > 0;
		return;
	}
	sum->value.count += count;
	sum->value.time_enabled += enabled;
	sum->value.time_running += running;
	if (running || !enabled) {
		sum->value.estimate = size_add(sum->value.estimate, scale(count, enabled, running));
		sum->time_estimated += enabled;
	}
	sum->spoiled |= now->nr_spoils != then->nr_spoils;
	sum->evicted |= now->evicted;
	sum->incomplete |= site->latest->nr_gaps != site->at_reset->nr_gaps;
}

static void add_domains(struct sum *sum, const struct pmuctl_monitor *monitor, u32 index,
			const struct cpumask *cpus)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	const struct pmuctl_site *site;

	list_for_each_entry_lockless(site, &listed->part->domain_sites, sibling) {
		if (site->contexts->plan->pmu->core.id == listed->request.pmu &&
		    cpumask_test_cpu(site->cpu, cpus))
			add_site(sum, site, index);
	}
	sum->incomplete |= READ_ONCE(monitor->lacks_domain);
}

static void add_cpus(struct sum *sum, const struct pmuctl_monitor *monitor, u32 index,
		     const struct cpumask *cpus)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	unsigned int cpu;

	for_each_cpu_and(cpu, cpus, monitor->visited) {
		if (cpumask_test_cpu(cpu, listed->cpus))
			add_site(sum, listed->part->sites[cpu], index);
	}
	sum->incomplete |= READ_ONCE(monitor->incomplete);
	/*
	 * A write to a counter that its driver cannot notice still makes the count
	 * leap. The clock may move in ticks.
	 */
	sum->spoiled |= sum->value.count / MOST_EVENTS_PER_NS > sum->value.time_running + TICK_NSEC;
}

static enum pmuctl_state judge(const struct sum *sum)
{
	if (sum->evicted)
		return PMUCTL_STATE_EVICTED;
	if (!sum->value.time_running)
		return PMUCTL_STATE_NEVER_SCHEDULED;
	if (sum->spoiled)
		return PMUCTL_STATE_SPOILED;
	if (sum->incomplete)
		return PMUCTL_STATE_INCOMPLETE;
	if (sum->value.time_running < sum->value.time_enabled)
		return PMUCTL_STATE_SCALED;
	return PMUCTL_STATE_EXACT;
}

struct pmuctl_value pmuctl_value_of(const struct pmuctl_monitor *monitor, u32 index,
				    const struct cpumask *cpus)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	struct sum sum = {};

	if (!listed->cpus)
		return (struct pmuctl_value){ .state = PMUCTL_STATE_UNSUPPORTED };
	if (listed->in_domains)
		add_domains(&sum, monitor, index, cpus);
	else
		add_cpus(&sum, monitor, index, cpus);

	/* Where it never ran, it is taken to have had the rate of the rest. */
	if (sum.time_estimated)
		sum.value.estimate = scale(sum.value.estimate, sum.value.time_enabled,
					   sum.time_estimated);
	sum.value.state = judge(&sum);
	return sum.value;
}
