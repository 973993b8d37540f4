// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/clock.h>

#include "count/monitor.h"
#include "count/site.h"

static int add_contexts(struct pmuctl_site *site)
{
	const struct pmuctl_plan *plan;

	/* Outside the monitor's CPUs, a site only takes side-band. */
	if (!cpumask_test_cpu(site->cpu, site->monitor->request.cpus))
		return 0;

	list_for_each_entry(plan, &site->monitor->plans, node) {
		int err;

		if (!cpumask_test_cpu(site->cpu, plan->pmu->cpus) ||
		    pmuctl_plan_is_for_domains(plan))
			continue;
		err = pmuctl_context_init(&site->contexts[site->nr_contexts++], plan,
					  site);
		if (err)
			return err;
	}
	return 0;
}

struct pmuctl_site *pmuctl_site_create(struct pmuctl_monitor *monitor,
				       unsigned int cpu)
{
	size_t nr_plans = list_count_nodes(&monitor->plans), snapshot_size;
	struct pmuctl_site *site;

	site = pmuctl_site_alloc(cpu, 1, struct_size(site, contexts, nr_plans));
	if (!site)
		return NULL;
	site->monitor = monitor;
	site->cpu = cpu;
	INIT_LIST_HEAD(&site->followed);

	snapshot_size = struct_size(site->latest, events, monitor->request.nr_events);
	site->latest = pmuctl_site_alloc(cpu, 1, snapshot_size);
	site->at_reset = pmuctl_site_alloc(cpu, 1, snapshot_size);
	if (!site->latest || !site->at_reset || add_contexts(site)) {
		pmuctl_site_destroy(site);
		return NULL;
	}
	return site;
}

void pmuctl_site_destroy(struct pmuctl_site *site)
{
	for (unsigned int i = 0; i < site->nr_contexts; i++)
		pmuctl_context_destroy(&site->contexts[i]);
	kvfree(site->at_reset);
	kvfree(site->latest);
	kvfree(site);
}

static u64 update_time(struct pmuctl_site *site)
{
	u64 now = local_clock();

	site->time_enabled += now - site->updated_at;
	site->updated_at = now;
	return now;
}

static void activate(struct pmuctl_site *site)
{
	WRITE_ONCE(site->sequence, site->sequence + 1);
	/* Pairs with the smp_rmb() in pmuctl_site_try_snapshot(). */
	smp_wmb();

	site->updated_at = local_clock();
	for (unsigned int i = 0; i < site->nr_contexts; i++)
		pmuctl_context_start(&site->contexts[i], site->updated_at);
}

static void deactivate(struct pmuctl_site *site)
{
	u64 now = update_time(site);

	for (unsigned int i = site->nr_contexts; i--;)
		pmuctl_context_stop(&site->contexts[i], now);

	/* Pairs with the acquire in pmuctl_site_try_snapshot(). */
	smp_store_release(&site->sequence, site->sequence + 1);
}

static void copy_readings(struct pmuctl_site *site, const struct pmuctl_context *context)
{
	struct pmuctl_snapshot *snapshot = site->latest;

	for (u32 i = 0; i < context->plan->nr_groups; i++) {
		const struct pmuctl_group *group = &context->plan->groups[i];
		const struct pmuctl_counter *counter = &context->counters[group->first];
		u64 time_running = snapshot->time_enabled - context->waits[i].total;

		for (u32 j = 0; j < group->nr_events; j++, counter++) {
			snapshot->events[counter->event->index] = (struct pmuctl_reading){
				.count = counter->count,
				.time_running = time_running,
				.nr_spoils = counter->nr_spoils,
			};
		}
	}
}

static void copy_snapshot(struct pmuctl_site *site)
{
	site->latest->time_enabled = site->time_enabled;
	for (unsigned int i = 0; i < site->nr_contexts; i++)
		copy_readings(site, &site->contexts[i]);
}

bool pmuctl_site_try_snapshot(struct pmuctl_site *site)
{
	/* Pairs with the release in deactivate(). */
	unsigned int sequence = smp_load_acquire(&site->sequence);

	if (sequence & 1)
		return false;
	copy_snapshot(site);
	/* Pairs with the smp_wmb() in activate(). */
	smp_rmb();
	return READ_ONCE(site->sequence) == sequence;
}

void pmuctl_site_snapshot(struct pmuctl_site *site)
{
	if (pmuctl_site_is_active(site)) {
		u64 now = update_time(site);

		for (unsigned int i = site->nr_contexts; i--;)
			pmuctl_context_update(&site->contexts[i], now);
	}
	copy_snapshot(site);
}

void pmuctl_site_arrive(struct pmuctl_site *site)
{
	struct cpumask *visited = site->monitor->visited;

	if (!cpumask_test_cpu(site->cpu, visited))
		cpumask_set_cpu(site->cpu, visited);
	WRITE_ONCE(site->present, true);
	/*
	 * Pairs with the barrier in pmuctl_monitor_set_state(): either we see
	 * the new state, or it sees that we are present and sends an IPI.
	 */
	smp_mb();
	pmuctl_site_obey(site);
}

/* Brings a site in line with its monitor's state. */
void pmuctl_site_obey(struct pmuctl_site *site)
{
	if (!site->present)
		return;

	switch (READ_ONCE(site->monitor->state)) {
	case PMUCTL_MONITOR_STARTED:
		if (!pmuctl_site_is_active(site))
			activate(site);
		break;
	case PMUCTL_MONITOR_STOPPED:
		if (pmuctl_site_is_active(site))
			deactivate(site);
		break;
	case PMUCTL_MONITOR_CLOSING:
		pmuctl_site_depart(site);
		break;
	}
}

void pmuctl_site_depart(struct pmuctl_site *site)
{
	if (pmuctl_site_is_active(site))
		deactivate(site);
	list_del_init(&site->followed);
	/* Pairs with the acquire in pmuctl_monitor_set_state(). */
	smp_store_release(&site->present, false);
}
