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

static u64 update_time(struct pmuctl_site *site)
{
	u64 now = read_clock(site);

	site->time_enabled += now - site->updated_at;
	site->updated_at = now;
	if (unlikely(site->domain))
		note_gaps(site);
	return now;
}

static void activate(struct pmuctl_site *site)
{
	struct pmuctl_context *context;

	WRITE_ONCE(site->sequence, site->sequence + 1);
	/* Pairs with the smp_rmb() in pmuctl_site_try_snapshot(). */
	smp_wmb();

	if (unlikely(site->domain))
		site->domain_gaps = site->domain->nr_gaps;
	if (unlikely(site->reported))
		pmuctl_interval_enlist(site);
	site->updated_at = read_clock(site);
	pmuctl_for_each_context_of(context, site)
		pmuctl_context_start(context, site->updated_at);
}

static void deactivate(struct pmuctl_site *site)
{
	u64 now = update_time(site);

	for (unsigned int i = site->nr_contexts; i--;)
		pmuctl_context_stop(&site->contexts[i], now);
	if (unlikely(site->account))
		pmuctl_account_charge(site);

	/* Pairs with the acquire in pmuctl_site_try_snapshot(). */
	smp_store_release(&site->sequence, site->sequence + 1);
}

/* A task is moved while it is off the CPU, so these do not pass through a counter. */
static void copy_migrations(const struct pmuctl_site *site, struct pmuctl_snapshot *to)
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

void pmuctl_site_copy(const struct pmuctl_site *site, struct pmuctl_snapshot *to)
{
	u32 first = site->part->events.first;
	const struct pmuctl_context *context;

	to->time_enabled = site->time_enabled;
	to->nr_gaps = site->nr_gaps;
	pmuctl_for_each_context_of(context, site) {
		for (u32 i = 0; i < context->plan->nr_events; i++) {
			const struct pmuctl_counter *counter = &context->counters[i];

			to->events[counter->event->index - first] = pmuctl_site_reading(counter);
		}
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

void pmuctl_site_update(struct pmuctl_site *site)
{
	u64 now;

	if (!pmuctl_site_is_active(site))
		return;
	now = update_time(site);
	for (unsigned int i = site->nr_contexts; i--;)
		pmuctl_context_update(&site->contexts[i], now);
	if (unlikely(site->account))
		pmuctl_account_charge(site);
}

void pmuctl_site_snapshot(struct pmuctl_site *site)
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

void pmuctl_site_arrive(struct pmuctl_site *site)
{
	struct cpumask *visited = site->monitor->visited;

	if (!cpumask_test_cpu(site->cpu, visited))
		cpumask_set_cpu(site->cpu, visited);
	if (unlikely(site->monitor->direct))
		pmuctl_direct_arrive(site);
	WRITE_ONCE(site->present, true);
	/*
	 * Pairs with the barrier in control.c: either we see the new state, or it
	 * sees that we are present and sends an IPI.
	 */
	smp_mb();
	pmuctl_site_obey(site);
}

/* START was repeated, which gives evicted groups another try. */
static void restart(struct pmuctl_site *site)
{
	struct pmuctl_context *context;

	pmuctl_for_each_context_of(context, site) {
		if (context->evicted_in)
			pmuctl_schedule_request(context->bank, context->plan->best_rank);
	}
}

/* Brings a site in line with its monitor's state. */
void pmuctl_site_obey(struct pmuctl_site *site)
{
	const struct pmuctl_monitor *monitor = site->monitor;
	bool started = cpumask_test_cpu(site->cpu, monitor->started);

	if (!site->present)
		return;

	if (unlikely(READ_ONCE(monitor->closing)))
		pmuctl_site_depart(site);
	else if (started && !pmuctl_site_is_active(site))
		activate(site);
	else if (started)
		restart(site);
	else if (pmuctl_site_is_active(site))
		deactivate(site);
}

void pmuctl_site_depart(struct pmuctl_site *site)
{
	if (pmuctl_site_is_active(site))
		deactivate(site);
	if (unlikely(site->monitor->direct))
		pmuctl_direct_depart(site);
	list_del_init(&site->followed);
	/* Pairs with the acquire in control.c. */
	smp_store_release(&site->present, false);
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
