// SPDX-License-Identifier: GPL-2.0-only
#include <linux/rculist.h>

#include "count/layout.h"
#include "count/site.h"
#include "pmu/domain.h"

static void destroy_contexts(struct pmuctl_site *site)
{
	while (site->nr_contexts)
		pmuctl_context_destroy(&site->contexts[--site->nr_contexts]);
}

static void destroy_site(struct pmuctl_site *site)
{
	if (!site)
		return;
	destroy_contexts(site);
	kvfree(site->scratch);
	kvfree(site->reported);
	kvfree(site->charged);
	kvfree(site);
}

static bool add_snapshot(struct pmuctl_site *site, struct pmuctl_snapshot **snapshot)
{
	if (!*snapshot)
		*snapshot = pmuctl_site_alloc(site->cpu, pmuctl_snapshot_size(site->part));
	return *snapshot;
}

static struct pmuctl_site *create_site(struct pmuctl_monitor *monitor, struct pmuctl_part *part,
				       unsigned int cpu)
{
	size_t size = struct_size_t(struct pmuctl_site, contexts, list_count_nodes(&part->plans));
	struct pmuctl_site *site = pmuctl_site_alloc(cpu, size + 2 * pmuctl_snapshot_size(part));

	if (!site)
		return NULL;
	site->monitor = monitor;
	site->part = part;
	site->cpu = cpu;
	site->visitor = nr_cpu_ids;
	site->latest = (void *)site + size;
	site->at_reset = (void *)site->latest + pmuctl_snapshot_size(part);

	if (!monitor->interval_ns ||
	    (add_snapshot(site, &site->reported) && add_snapshot(site, &site->scratch)))
		return site;
	destroy_site(site);
	return NULL;
}

static int add_context(struct pmuctl_site *site, const struct pmuctl_plan *plan)
{
	struct pmuctl_context *context = &site->contexts[site->nr_contexts++];

	memset(context, 0, sizeof(*context));
	return pmuctl_context_init(context, plan, pmuctl_bank_of(plan->pmu, site->cpu), site);
}

/* Even where no PMU serves it, so that time there makes the value incomplete. */
static bool is_meant_to_count(const struct pmuctl_site *site)
{
	for (u32 i = site->part->events.first; i < site->part->events.end; i++) {
		if (pmuctl_site_is_for(site, &site->monitor->request.events[i]))
			return true;
	}
	return false;
}

static int equip_site(struct pmuctl_site *site)
{
	const struct pmuctl_plan *plan;
	int err = 0;

	if (site->is_equipped)
		return 0;
	list_for_each_entry(plan, &site->part->plans, in_part) {
		if (cpumask_test_cpu(site->cpu, plan->pmu->cpus) &&
		    !pmuctl_pmu_has_domains(plan->pmu))
			err = err ?: add_context(site, plan);
	}
	if (err) {
		destroy_contexts(site);
		return err;
	}
	site->is_equipped = true;
	/* A switch on this CPU must find the rest done. */
	barrier();
	WRITE_ONCE(site->has_work, is_meant_to_count(site));
	return 0;
}

int pmuctl_layout_equip_cpu(struct pmuctl_monitor *monitor, unsigned int cpu)
{
	struct pmuctl_part *part;
	int err = 0;

	pmuctl_for_each_part(part, &monitor->request)
		err = err ?: equip_site(part->sites[cpu]);
	return err;
}

static int add_domain(struct pmuctl_monitor *monitor, const struct pmuctl_plan *plan,
		      unsigned int cpu)
{
	struct pmuctl_domain *domain = pmuctl_domain_of(plan->pmu, cpu);
	struct pmuctl_part *part = plan->part;
	struct pmuctl_site *site;

	if (!domain)
		return -ENOMEM;
	list_for_each_entry_reverse(site, &part->domain_sites, sibling) {
		if (site->domain == domain)
			return 0;
	}

	site = create_site(monitor, part, cpu);
	if (!site || add_context(site, plan)) {
		destroy_site(site);
		return -ENOMEM;
	}
	site->domain = domain;
	site->present = true;
	list_add_tail_rcu(&site->sibling, &part->domain_sites);
	/* The monitor can be started only if this is the CPU's own callback. */
	pmuctl_site_call(site, pmuctl_site_obey);
	return 0;
}

int pmuctl_layout_add_domains(struct pmuctl_monitor *monitor, unsigned int cpu)
{
	const struct pmuctl_plan *plan;
	int err = 0;

	list_for_each_entry(plan, &monitor->plans, node) {
		if (pmuctl_pmu_has_domains(plan->pmu) && cpumask_test_cpu(cpu, plan->pmu->cpus))
			err = err ?: add_domain(monitor, plan, cpu);
	}
	return err;
}

static int create_sites(struct pmuctl_monitor *monitor, struct pmuctl_part *part)
{
	/* A task may map code on one CPU and run it on another, and any CPU may read a domain. */
	bool everywhere = part == monitor->request.parts &&
			  (monitor->sideband || monitor->interval_ns);
	unsigned int cpu;

	part->sites = kvcalloc(nr_cpu_ids, sizeof(*part->sites), GFP_KERNEL_ACCOUNT);
	if (!part->sites)
		return -ENOMEM;

	for_each_possible_cpu(cpu) {
		if (!cpumask_test_cpu(cpu, monitor->request.cpus) &&
		    !(everywhere && cpu_present(cpu)))
			continue;
		part->sites[cpu] = create_site(monitor, part, cpu);
		if (!part->sites[cpu])
			return -ENOMEM;
	}
	return 0;
}

int pmuctl_layout_create(struct pmuctl_monitor *monitor)
{
	struct pmuctl_part *part;
	int err = 0;

	pmuctl_for_each_part(part, &monitor->request) {
		err = err ?: create_sites(monitor, part);
		cond_resched();
	}
	monitor->sites = monitor->request.parts->sites;
	return err;
}

int pmuctl_layout_prepare_accounts(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;

	for_each_cpu(cpu, monitor->request.cpus) {
		struct pmuctl_site *site = monitor->sites[cpu];

		if (!add_snapshot(site, &site->charged) || !add_snapshot(site, &site->scratch))
			return -ENOMEM;
	}
	return 0;
}

void pmuctl_layout_destroy(struct pmuctl_monitor *monitor)
{
	struct pmuctl_site *site, *next;
	struct pmuctl_part *part;

	pmuctl_for_each_part(part, &monitor->request) {
		for (unsigned int cpu = 0; part->sites && cpu < nr_cpu_ids; cpu++)
			destroy_site(part->sites[cpu]);
		kvfree(part->sites);
		list_for_each_entry_safe(site, next, &part->domain_sites, sibling)
			destroy_site(site);
		cond_resched();
	}
	monitor->sites = NULL;
}
