// SPDX-License-Identifier: GPL-2.0-only
#include "count/interval.h"
#include "count/site.h"
#include "pmu/domain.h"
#include "schedule/schedule.h"
#include "task/account.h"
#include "task/direct.h"

static u64 read_clock(const struct pmuctl_site *site)
{
	return unlikely(site->domain) ? pmuctl_bank_clock(&site->domain->bank) : local_clock();
}

static void note_gaps(struct pmuctl_site *site)
{
	const struct pmuctl_domain *domain = site->domain;

	site->nr_gaps += !domain->bank.held || site->domain_gaps != domain->nr_gaps;
	site->domain_gaps = domain->nr_gaps;
}

static void update_time(struct pmuctl_site *site, u64 now)
{
	site->time_enabled += now - site->updated_at;
	site->updated_at = now;
	if (unlikely(site->domain))
		note_gaps(site);
}

static void activate(struct pmuctl_site *site, u64 now)
{
	struct pmuctl_context *context;

	WRITE_ONCE(site->sequence, site->sequence + 1);
	/* Pairs with the smp_rmb() in pmuctl_site_try_snapshot(). */
	smp_wmb();

	if (unlikely(site->domain))
		site->domain_gaps = site->domain->nr_gaps;
	if (unlikely(site->reported))
		pmuctl_interval_enlist(site);
	site->updated_at = now;
	pmuctl_for_each_context_of(context, site)
		pmuctl_context_start(context, now);
}

static void deactivate(struct pmuctl_site *site, u64 now)
{
	for (unsigned int i = site->nr_contexts; i--;)
		pmuctl_context_stop(&site->contexts[i], now);
	update_time(site, now);
	if (unlikely(site->account))
		pmuctl_account_charge(site);

	/* Pairs with the acquire in pmuctl_site_try_snapshot(). */
	smp_store_release(&site->sequence, site->sequence + 1);
}

/* A task is moved while it is off the CPU, so these do not pass through a counter. */
static noinline void copy_migrations(const struct pmuctl_site *site, struct pmuctl_snapshot *to)
{
	const struct pmuctl_span *span = &site->part->events;

	for (u32 i = span->first; i < span->end; i++) {
		const struct pmuctl_event *event = &site->monitor->request.events[i].request;
		struct pmuctl_reading *reading = &to->events[i - span->first];

		if (event->type == PMUCTL_TYPE_SOFTWARE &&
		    event->config == PERF_COUNT_SW_CPU_MIGRATIONS) {
			reading->count = atomic64_read(&site->migrations);
			reading->time_running = site->time_enabled;
		}
	}
}

static void copy_bid(const struct pmuctl_bid *bid, struct pmuctl_reading *readings, u32 first)
{
	const struct pmuctl_counter *counter = bid->counters, *end = bid->counters_end;
	struct pmuctl_reading reading = pmuctl_site_reading(counter);

	do {
		reading.count = counter->count;
		reading.nr_spoils = counter->nr_spoils;
		readings[counter->event->index - first] = reading;
	} while (++counter < end);
}

void pmuctl_site_copy(const struct pmuctl_site *site, struct pmuctl_snapshot *to)
{
	u32 first = site->part->events.first;
	const struct pmuctl_context *context;

	to->time_enabled = site->time_enabled;
	to->nr_gaps = site->nr_gaps;
	pmuctl_for_each_context_of(context, site) {
		for (const struct pmuctl_bid *bid = context->bids; bid < context->bids_end; bid++)
			copy_bid(bid, to->events, first);
	}
	if (site->part->cgroup)
		copy_migrations(site, to);
}

bool pmuctl_site_try_snapshot(struct pmuctl_site *site)
{
	/* Pairs with the release in deactivate(). */
	unsigned int sequence = smp_load_acquire(&site->sequence);

	if (sequence & 1)
		return false;
	pmuctl_site_copy(site, site->latest);
	/* Pairs with the smp_wmb() in activate(). */
	smp_rmb();
	return READ_ONCE(site->sequence) == sequence;
}

__flatten void pmuctl_site_update(struct pmuctl_site *site)
{
	u64 now;

	if (!pmuctl_site_is_active(site))
		return;
	now = read_clock(site);
	update_time(site, now);
	for (unsigned int i = site->nr_contexts; i--;)
		pmuctl_context_update(&site->contexts[i], now);
	if (unlikely(site->account))
		pmuctl_account_charge(site);
}

__flatten void pmuctl_site_snapshot(struct pmuctl_site *site)
{
	pmuctl_site_update(site);
	pmuctl_site_copy(site, site->latest);
}

void pmuctl_site_change_account(struct pmuctl_site *site, struct pmuctl_account *account)
{
	pmuctl_site_update(site);
	site->account = account;
}

/* An NMI updates no software event, and could catch their tally in the middle of a switch. */
static void skip_counts(struct pmuctl_bid *bid, u64 unused)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid) {
		if (!in_nmi() || !pmuctl_counter_runs_freely(counter))
			counter->raw = pmuctl_counter_read_raw(counter);
	}
}

void pmuctl_site_bar(struct pmuctl_site *site)
{
	struct pmuctl_context *context;

	site->is_barred = true;
	pmuctl_for_each_context_of(context, site)
		pmuctl_context_visit(context, skip_counts, 0);
}

static bool is_started(const struct pmuctl_site *site)
{
	return cpumask_test_cpu(site->cpu, site->monitor->started);
}

static void leave(struct pmuctl_site *site)
{
	if (unlikely(site->monitor->direct))
		pmuctl_direct_depart(site);
	hlist_del_init(&site->followed);
	/* Pairs with the acquire in control.c. */
	smp_store_release(&site->present, false);
}

__flatten void pmuctl_site_arrive(struct pmuctl_site *site, u64 now)
{
	struct pmuctl_monitor *monitor = site->monitor;

	if (unlikely(!site->has_arrived)) {
		site->has_arrived = true;
		cpumask_set_cpu(site->cpu, monitor->visited);
	}
	if (unlikely(monitor->direct))
		pmuctl_direct_arrive(site);
	WRITE_ONCE(site->present, true);
	/*
	 * Pairs with the barrier in control.c: either we see the new state, or it
	 * sees that we are present and sends an IPI.
	 */
	smp_mb();
	if (unlikely(READ_ONCE(monitor->closing)))
		leave(site);
	else if (likely(is_started(site)))
		activate(site, now);
}

__flatten void pmuctl_site_depart(struct pmuctl_site *site, u64 now)
{
	if (likely(pmuctl_site_is_active(site)))
		deactivate(site, now);
	leave(site);
}

/* START was repeated, which gives evicted groups another try. */
static noinline void restart(struct pmuctl_site *site)
{
	struct pmuctl_context *context;

	pmuctl_for_each_context_of(context, site) {
		if (context->evicted_in)
			pmuctl_schedule_request(context->bank, context->plan->best_rank);
	}
}

/* Brings a site in line with its monitor's state. */
__flatten void pmuctl_site_obey(struct pmuctl_site *site)
{
	bool closing = READ_ONCE(site->monitor->closing);
	bool runs = is_started(site) && !closing;

	if (!site->present)
		return;

	if (runs && pmuctl_site_is_active(site))
		restart(site);
	else if (runs)
		activate(site, read_clock(site));
	else if (pmuctl_site_is_active(site))
		deactivate(site, read_clock(site));
	if (unlikely(closing))
		leave(site);
}

void pmuctl_site_call(struct pmuctl_site *site, void (*act)(struct pmuctl_site *site))
{
	guard(pmuctl_section)();
	if (!site->domain) {
		act(site);
		return;
	}
	pmuctl_bank_lock(&site->domain->bank);
	act(site);
	pmuctl_bank_unlock(&site->domain->bank);
}
