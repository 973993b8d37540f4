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
	struct pmuctl_growth growth;
	u64 estimate;
	u64 time_estimated;		/* the part of time_enabled that the estimate is for */
};

static noinline u64 scale_up(u64 count, u64 time, u64 time_counted)
{
	u64 bound;

	/* A quotient that does not fit would trap. */
	if (check_mul_overflow(div64_u64(count, time_counted), time, &bound) ||
	    check_add_overflow(bound, time, &bound))
		return U64_MAX;
	return mul_u64_u64_div_u64(count, time, time_counted);
}

static u64 scale(u64 count, u64 time, u64 time_counted)
{
	return likely(time_counted >= time) ? count : scale_up(count, time, time_counted);
}

/* Each part is scaled on its own: one CPU may be busy and crowded, and another idle and not. */
static void add(struct sum *sum, const struct pmuctl_growth *part)
{
	pmuctl_growth_add(&sum->growth, part);
	if (!part->time_running && part->time_enabled)
		return;
	sum->estimate = size_add(sum->estimate,
				 scale(part->count, part->time_enabled, part->time_running));
	sum->time_estimated += part->time_enabled;
}

static void add_site(struct sum *sum, const struct pmuctl_site *site, u32 index)
{
	struct pmuctl_growth growth = pmuctl_growth_between(site->latest, site->at_reset,
							    index - site->part->events.first);

	add(sum, &growth);
}

static void add_domains(struct sum *sum, const struct pmuctl_listed *listed, u32 index,
			const struct cpumask *cpus)
{
	const struct pmuctl_site *site;

	list_for_each_entry_lockless(site, &listed->part->domain_sites, sibling) {
		if (pmuctl_site_is_for(site, listed) && cpumask_test_cpu(site->cpu, cpus))
			add_site(sum, site, index);
	}
}

static void add_cpus(struct sum *sum, const struct pmuctl_monitor *monitor, u32 index,
		     const struct cpumask *cpus)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	unsigned int cpu;

	pmuctl_for_each_visited(cpu, monitor, cpus) {
		if (cpumask_test_cpu(cpu, listed->cpus))
			add_site(sum, listed->part->sites[cpu], index);
	}
}

/*
 * A write to a counter that its driver cannot notice still makes the count
 * leap. The clock may move in ticks.
 */
static bool has_leapt(u64 count, u64 time)
{
	return count / MOST_EVENTS_PER_NS > time + TICK_NSEC;
}

enum pmuctl_state pmuctl_value_judge(const struct pmuctl_monitor *monitor, u32 index,
				     const struct pmuctl_growth *growth)
{
	bool in_domains = monitor->request.events[index].in_domains;

	if (unlikely(growth->flaws & PMUCTL_FLAW_EVICTED))
		return PMUCTL_STATE_EVICTED;
	/* A row or a reading that missed all must not pass for an idle one in a sum. */
	if (unlikely(!growth->time_running))
		return growth->flaws & PMUCTL_FLAW_INCOMPLETE ? PMUCTL_STATE_INCOMPLETE :
								PMUCTL_STATE_NEVER_SCHEDULED;
	if (growth->flaws & PMUCTL_FLAW_SPOILED ||
	    (!in_domains && has_leapt(growth->count, growth->time_running)))
		return PMUCTL_STATE_SPOILED;
	if (growth->flaws & PMUCTL_FLAW_INCOMPLETE ||
	    (in_domains ? READ_ONCE(monitor->lacks_domain) : READ_ONCE(monitor->incomplete)))
		return PMUCTL_STATE_INCOMPLETE;
	if (growth->time_running < growth->time_enabled)
		return PMUCTL_STATE_SCALED;
	return PMUCTL_STATE_EXACT;
}

static struct pmuctl_value conclude(const struct pmuctl_monitor *monitor, u32 index,
				    const struct sum *sum)
{
	const struct pmuctl_growth *growth = &sum->growth;

	return (struct pmuctl_value){
		.count		= growth->count,
		.time_enabled	= growth->time_enabled,
		.time_running	= growth->time_running,
		.state		= pmuctl_value_judge(monitor, index, growth),
		/* Where it never ran, it is taken to have had the rate of the rest. */
		.estimate	= scale(sum->estimate, growth->time_enabled,
					sum->time_estimated ?: growth->time_enabled),
	};
}

struct pmuctl_value pmuctl_value_from(const struct pmuctl_monitor *monitor, u32 index,
				      const struct pmuctl_growth *growth)
{
	struct sum sum = {};

	add(&sum, growth);
	return conclude(monitor, index, &sum);
}

static struct pmuctl_value value_of(const struct pmuctl_monitor *monitor, u32 index,
				    const struct cpumask *cpus)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	struct sum sum = {};

	if (!listed->cpus)
		return (struct pmuctl_value){ .state = PMUCTL_STATE_UNSUPPORTED };
	if (listed->in_domains)
		add_domains(&sum, listed, index, cpus);
	else
		add_cpus(&sum, monitor, index, cpus);
	return conclude(monitor, index, &sum);
}

/* Fails unless each event has counted there all the time, undisturbed. */
static bool add_exact_site(const struct pmuctl_site *site, u64 time, u32 first, u32 nr,
			   struct pmuctl_value *values)
{
	const struct pmuctl_reading *now = &site->latest->events[first];
	const struct pmuctl_reading *then = &site->at_reset->events[first];

	for (const struct pmuctl_value *end = values + nr; values < end; values++, now++, then++) {
		if (unlikely(now->time_running - then->time_running != time || !now->is_served ||
			     now->evicted || now->nr_spoils != then->nr_spoils))
			return false;
		values->count += now->count - then->count;
	}
	return true;
}

/*
 * Most values are exact, and then there is nothing to scale, and one time serves
 * all. It must fail wherever pmuctl_value_judge() would find fault.
 */
static bool sum_if_exact(const struct pmuctl_monitor *monitor, u32 first, u32 nr,
			 const struct cpumask *cpus, struct pmuctl_value *values)
{
	struct pmuctl_value *value, *end = values + nr;
	unsigned int cpu;
	u64 time = 0;

	if (monitor->request.nr_parts > 1 || READ_ONCE(monitor->incomplete))
		return false;
	for (value = values; value < end; value++)
		value->count = 0;
	pmuctl_for_each_visited(cpu, monitor, cpus) {
		const struct pmuctl_site *site = monitor->sites[cpu];
		u64 its_time = site->latest->time_enabled - site->at_reset->time_enabled;

		if (!add_exact_site(site, its_time, first, nr, values))
			return false;
		time += its_time;
	}
	for (value = values; value < end; value++) {
		if (unlikely(has_leapt(value->count, time)))
			return false;
		value->estimate = value->count;
		value->time_enabled = time;
		value->time_running = time;
		value->state = PMUCTL_STATE_EXACT;
	}
	return time;
}

static noinline __flatten void sum_each(const struct pmuctl_monitor *monitor, u32 first, u32 nr,
					const struct cpumask *cpus, struct pmuctl_value *values)
{
	for (u32 i = 0; i < nr; i++)
		values[i] = value_of(monitor, first + i, cpus);
}

__flatten void pmuctl_values_of(const struct pmuctl_monitor *monitor, u32 first, u32 nr,
				const struct cpumask *cpus, struct pmuctl_value *values)
{
	if (unlikely(!sum_if_exact(monitor, first, nr, cpus, values)))
		sum_each(monitor, first, nr, cpus, values);
}
