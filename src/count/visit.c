// SPDX-License-Identifier: GPL-2.0-only
/* The caller names in each site the CPU that is to visit it, and then calls them all. */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "count/visit.h"
#include "pmu/domain.h"
#include "task/follow.h"

struct trip {
	struct pmuctl_monitor *monitor;
	const struct pmuctl_errand *errand;
};

static bool take_if_ours(struct pmuctl_site *site)
{
	if (!site || site->visitor != smp_processor_id())
		return false;
	site->visitor = nr_cpu_ids;
	return true;
}

static void visit_domains(const struct trip *trip)
{
	struct pmuctl_part *part;
	struct pmuctl_site *site;

	pmuctl_for_each_part(part, &trip->monitor->request) {
		list_for_each_entry(site, &part->domain_sites, sibling) {
			if (take_if_ours(site))
				pmuctl_site_call(site, trip->errand->act);
		}
	}
}

/* In one section, so that each bank is rescheduled once. */
static void visit_own_sites(const struct trip *trip)
{
	struct pmuctl_part *part;

	guard(pmuctl_section)();
	pmuctl_for_each_part(part, &trip->monitor->request) {
		struct pmuctl_site *site = part->sites[smp_processor_id()];

		if (take_if_ours(site))
			trip->errand->act(site);
	}
}

/* The work for domains is left out of the CPU's own counts. */
static void visit_here(void *data)
{
	const struct trip *trip = data;

	pmuctl_count_ipi();
	if (!trip->errand->starts) {
		visit_own_sites(trip);
		visit_domains(trip);
		return;
	}
	visit_domains(trip);
	if (trip->monitor->request.has_cgroups)
		pmuctl_follow_anew();
	visit_own_sites(trip);
}

static void consider(struct pmuctl_site *site, const struct pmuctl_errand *errand)
{
	if (!errand->needs_visit(site))
		return;
	site->visitor = site->domain ? pmuctl_domain_choose_cpu(site->domain, site->cpu) :
				       site->cpu;
	__cpumask_set_cpu(site->visitor, site->monitor->to_call);
}

void pmuctl_visit_named(struct pmuctl_monitor *monitor, const struct pmuctl_errand *errand)
{
	struct trip trip = { monitor, errand };
	unsigned int cpu;

	cpus_read_lock();
	/* The tasks have left a CPU that went meanwhile, so its errand can be done from here. */
	for_each_cpu_andnot(cpu, monitor->to_call, cpu_online_mask) {
		monitor->sites[cpu]->visitor = nr_cpu_ids;
		errand->needs_visit(monitor->sites[cpu]);
	}
	on_each_cpu_mask(monitor->to_call, visit_here, &trip, true);
	cpus_read_unlock();
}

void pmuctl_visit_any(struct pmuctl_monitor *monitor, const struct cpumask *cpus,
		      const struct pmuctl_errand *errand)
{
	struct trip trip = { monitor, errand };
	struct pmuctl_part *part;
	struct pmuctl_site *site;
	unsigned int cpu;

	cpumask_clear(monitor->to_call);
	cpus_read_lock();
	/* The caller's CPU must stay the one that was chosen for its domains. */
	migrate_disable();
	pmuctl_for_each_part(part, &monitor->request) {
		pmuctl_for_each_visited(cpu, monitor, cpus)
			consider(part->sites[cpu], errand);
		list_for_each_entry(site, &part->domain_sites, sibling) {
			if (cpumask_test_cpu(site->cpu, cpus))
				consider(site, errand);
		}
	}
	if (!cpumask_empty(monitor->to_call))
		on_each_cpu_mask(monitor->to_call, visit_here, &trip, true);
	migrate_enable();
	cpus_read_unlock();
}
