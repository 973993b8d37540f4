// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a ticker, which lists the sites that have counted there since
 * their last reading. Its timer runs only while there are any, and a switch
 * touches neither unless it is the first of its interval.
 */
#include <linux/cpu.h>
#include <linux/math64.h>

#include "bounds.h"
#include "compat/compat.h"
#include "count/interval.h"
#include "count/site.h"
#include "count/value.h"
#include "pmu/domain.h"

#define TIMER_MODE		HRTIMER_MODE_ABS_PINNED_HARD
/* All monitors' readings together take one part in this many of a CPU's time, at most. */
#define TIME_SHARE		4
/* The way into and out of the timer's interrupt cannot be timed. */
#define LEAST_COST		(5 * NSEC_PER_USEC)
#define MOST_VALUES		((PMUCTL_MAX_RECORD_SIZE - sizeof(struct pmuctl_reading_record)) / \
				 sizeof(struct pmuctl_value))

/* Touched in a section, on its CPU. */
struct pmuctl_ticker {
	struct pmuctl_monitor *monitor;
	struct pmuctl_ring *ring;
	struct list_head sites;		/* by their first_interval */
	struct hrtimer timer;
	bool offline;
};

static DEFINE_PER_CPU(u64, rested_at);

static struct pmuctl_ticker *ticker_of(const struct pmuctl_monitor *monitor, unsigned int cpu)
{
	return monitor->sites && monitor->sites[cpu] ? monitor->sites[cpu]->ticker : NULL;
}

static u64 interval_at(const struct pmuctl_monitor *monitor, u64 time)
{
	return div64_u64(time - monitor->interval_origin, monitor->interval_ns);
}

/*
 * Sets the timer for the first interval to begin after a fair rest. Those that are skipped
 * are a power of two and aligned, so that all CPUs go on having boundaries in common.
 */
static void await_next(struct pmuctl_ticker *ticker, u64 present)
{
	const struct pmuctl_monitor *monitor = ticker->monitor;
	u64 rested = max(__this_cpu_read(rested_at), monitor->interval_origin);
	u64 last_busy = max(interval_at(monitor, rested), present);
	u64 next = round_up(last_busy + 1, rounddown_pow_of_two(last_busy + 1 - present));

	hrtimer_start(&ticker->timer, monitor->interval_origin + next * monitor->interval_ns,
		      TIMER_MODE);
}

static void announce_open_interval(struct pmuctl_ticker *ticker)
{
	struct pmuctl_site *oldest = list_first_entry_or_null(&ticker->sites, typeof(*oldest),
							      enlisted);

	/* Pairs with the reader's acquire: the records of earlier intervals are in the ring. */
	smp_store_release(&ticker->ring->shared->open_interval,
			  oldest ? oldest->first_interval : U64_MAX);
}

void pmuctl_interval_enlist(struct pmuctl_site *site)
{
	unsigned int cpu = smp_processor_id();
	struct pmuctl_ticker *ticker = ticker_of(site->monitor, cpu);
	bool is_first;

	if (site->is_enlisted || !ticker || ticker->offline ||
	    (site->domain && !cpumask_test_cpu(cpu, site->domain->cpus)))
		return;

	is_first = list_empty(&ticker->sites);
	if (is_first) {
		/* Pairs with the reader's barrier: it sees this, or its time is before ours. */
		smp_store_mb(ticker->ring->shared->open_interval, 0);
	}
	site->first_interval = interval_at(site->monitor, ktime_get_ns());
	site->is_enlisted = true;
	list_add_tail(&site->enlisted, &ticker->sites);
	if (is_first) {
		announce_open_interval(ticker);
		await_next(ticker, site->first_interval);
	}
}

/* A record for each run of the events that count here. Returns where they end. */
static void *put_records(void *at, const struct pmuctl_site *site, u64 time, u64 last_interval)
{
	const struct pmuctl_span *span = &site->part->events;
	struct pmuctl_reading_record record = {
		.type		= PMUCTL_RECORD_READING,
		.time		= time + site->monitor->opener.clock_offset,
		.first_interval	= site->first_interval,
		.last_interval	= last_interval,
		.value_size	= sizeof(struct pmuctl_value),
	};
	void *head = at;

	for (u32 i = span->first; i < span->end; i++) {
		struct pmuctl_growth growth;
		struct pmuctl_value value;

		if (!pmuctl_site_is_for(site, &site->monitor->request.events[i]))
			continue;
		if (head == at || record.first_event + record.nr_values != i ||
		    record.nr_values == MOST_VALUES) {
			head = at;
			at += sizeof(record);
			record.first_event = i;
			record.nr_values = 0;
		}
		growth = pmuctl_growth_between(site->scratch, site->reported, i - span->first);
		/* The others speak for it, or their sum would pass for the whole. */
		if (site->domain && READ_ONCE(site->monitor->has_dark_domain))
			growth.flaws |= PMUCTL_FLAW_INCOMPLETE;
		value = pmuctl_value_from(site->monitor, i, &growth);
		value.row = site->cpu;
		memcpy(at, &value, sizeof(value));
		at += sizeof(value);

		record.nr_values++;
		record.size = at - head;
		memcpy(head, &record, sizeof(record));
	}
	return at;
}

/* Fails if the ring is full. */
static bool report(struct pmuctl_ticker *ticker, struct pmuctl_site *site, u64 time,
		   u64 last_interval)
{
	const struct pmuctl_span *span = &site->part->events;
	void *at = pmuctl_ring_reserve(ticker->ring, pmuctl_interval_room(span->end - span->first));

	if (!at)
		return false;
	pmuctl_site_update(site);
	pmuctl_site_copy(site, site->scratch);
	pmuctl_ring_commit(ticker->ring, put_records(at, site, time, last_interval) - at);
	swap(site->scratch, site->reported);
	return true;
}

/* Returns whether to go on to the next site. Those of a CPU that leaves cannot wait for room. */
static bool serve_locked(struct pmuctl_ticker *ticker, struct pmuctl_site *site, u64 time, u64 end)
{
	if (!report(ticker, site, time, end - 1) && !ticker->offline)
		return false;
	list_del(&site->enlisted);
	site->first_interval = end;
	site->is_enlisted = pmuctl_site_is_active(site) && !ticker->offline;
	if (site->is_enlisted)
		list_add_tail(&site->enlisted, &ticker->sites);
	return true;
}

static bool serve(struct pmuctl_ticker *ticker, struct pmuctl_site *site, u64 time, u64 end)
{
	bool done;

	if (!site->domain)
		return serve_locked(ticker, site, time, end);
	pmuctl_bank_lock(&site->domain->bank);
	done = serve_locked(ticker, site, time, end);
	pmuctl_bank_unlock(&site->domain->bank);
	return done;
}

/* For the intervals before end. A ring's records never go back in their first_interval. */
static void take_readings(struct pmuctl_ticker *ticker, u64 time, u64 end)
{
	struct pmuctl_site *site;

	do {
		site = list_first_entry_or_null(&ticker->sites, typeof(*site), enlisted);
	} while (site && site->first_interval < end && serve(ticker, site, time, end));

	announce_open_interval(ticker);
	if (pmuctl_ring_should_wake(ticker->ring))
		pmuctl_monitor_wake(ticker->monitor);
}

static void earn_rest(u64 began)
{
	u64 cost = max_t(u64, ktime_get_ns() - began, LEAST_COST);

	__this_cpu_write(rested_at, max(__this_cpu_read(rested_at), began) + TIME_SHARE * cost);
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct pmuctl_ticker *ticker = container_of(timer, struct pmuctl_ticker, timer);
	u64 now = ktime_get_ns(), present = interval_at(ticker->monitor, now);

	guard(pmuctl_section)();
	take_readings(ticker, now, present);
	earn_rest(now);
	if (!list_empty(&ticker->sites))
		await_next(ticker, present);
	return HRTIMER_NORESTART;
}

void pmuctl_interval_set_offline(struct pmuctl_monitor *monitor, bool offline)
{
	struct pmuctl_ticker *ticker;
	u64 now;

	guard(pmuctl_section)();
	ticker = ticker_of(monitor, smp_processor_id());
	if (!ticker)
		return;
	ticker->offline = offline;
	if (!offline || list_empty(&ticker->sites))
		return;
	/* Left to itself, the timer would move to another CPU. */
	hrtimer_try_to_cancel(&ticker->timer);
	now = ktime_get_ns();
	take_readings(ticker, now, interval_at(monitor, now) + 1);
}

static void enlist_if_active(struct pmuctl_site *site)
{
	if (pmuctl_site_is_active(site))
		pmuctl_interval_enlist(site);
}

static void adopt_here(void *site)
{
	pmuctl_site_call(site, enlist_if_active);
}

void pmuctl_interval_adopt_domains(struct pmuctl_monitor *monitor)
{
	struct pmuctl_part *part;
	struct pmuctl_site *site;
	bool any_is_dark = false;

	if (!monitor->interval_ns)
		return;
	pmuctl_for_each_part(part, &monitor->request) {
		list_for_each_entry(site, &part->domain_sites, sibling) {
			if (cpumask_empty(site->domain->cpus))
				any_is_dark = true;
			else if (!READ_ONCE(site->is_enlisted))
				smp_call_function_any(site->domain->cpus, adopt_here, site, true);
		}
	}
	/* While the system sleeps, there is nothing to miss. */
	if (!cpuhp_tasks_frozen)
		WRITE_ONCE(monitor->has_dark_domain, any_is_dark);
}

int pmuctl_interval_create(struct pmuctl_monitor *monitor)
{
	for (unsigned int cpu = 0; monitor->interval_ns && cpu < nr_cpu_ids; cpu++) {
		struct pmuctl_site *site = monitor->sites[cpu];
		struct pmuctl_ticker *ticker;

		if (!site)
			continue;
		ticker = pmuctl_site_alloc(cpu, sizeof(*ticker));
		if (!ticker)
			return -ENOMEM;
		ticker->monitor = monitor;
		ticker->ring = site->ring;
		INIT_LIST_HEAD(&ticker->sites);
		hrtimer_setup(&ticker->timer, tick, CLOCK_MONOTONIC, TIMER_MODE);
		announce_open_interval(ticker);
		site->ticker = ticker;
	}
	return 0;
}

void pmuctl_interval_begin(struct pmuctl_monitor *monitor)
{
	if (monitor->interval_origin)
		return;
	monitor->interval_origin = ktime_get_ns();
	for (unsigned int cpu = 0; cpu < nr_cpu_ids; cpu++) {
		struct pmuctl_ticker *ticker = ticker_of(monitor, cpu);

		if (ticker)
			WRITE_ONCE(ticker->ring->shared->interval_origin,
				   monitor->interval_origin + monitor->opener.clock_offset);
	}
	/* Pairs with the barrier in pmuctl_interval_enlist(): a started monitor has its origin. */
	smp_wmb();
}

void pmuctl_interval_cancel(struct pmuctl_monitor *monitor)
{
	for (unsigned int cpu = 0; monitor->interval_ns && cpu < nr_cpu_ids; cpu++) {
		struct pmuctl_ticker *ticker = ticker_of(monitor, cpu);

		if (ticker)
			hrtimer_cancel(&ticker->timer);
	}
}

void pmuctl_interval_destroy(struct pmuctl_monitor *monitor)
{
	for (unsigned int cpu = 0; monitor->interval_ns && cpu < nr_cpu_ids; cpu++)
		kvfree(ticker_of(monitor, cpu));
}
