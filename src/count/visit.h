/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_VISIT_H
#define PMUCTL_VISIT_H

#include "count/monitor.h"
#include "count/site.h"

struct pmuctl_errand {
	/* On the caller's CPU: does what can be done from there, and says if more is needed. */
	bool (*needs_visit)(struct pmuctl_site *site);
	/* Where the site can be touched, in a section. Optional if that is never needed. */
	void (*act)(struct pmuctl_site *site);
	bool starts;
};

void pmuctl_visit_any(struct pmuctl_monitor *monitor, const struct cpumask *cpus,
		      const struct pmuctl_errand *errand);
void pmuctl_visit_named(struct pmuctl_monitor *monitor, const struct pmuctl_errand *errand);

static inline bool pmuctl_visit_if_here(struct pmuctl_site *site,
					const struct pmuctl_errand *errand)
{
	struct pmuctl_section *section;

	guard(irqsave)();
	if (site->cpu != smp_processor_id())
		return false;
	section = pmuctl_section_enter();
	errand->act(site);
	pmuctl_section_leave(section);
	return true;
}

/*
 * Runs an errand for the monitor's sites that go with these CPUs, with one IPI at
 * most for each other CPU, all sent at once. It needs the monitor's lock.
 *
 * Hotplug changes nothing in a site that tasks have visited. So a thread that
 * controls its own monitor neither waits for hotplug nor holds it up.
 */
static inline void pmuctl_visit(struct pmuctl_monitor *monitor, const struct cpumask *cpus,
				const struct pmuctl_errand *errand)
{
	bool has_named = false;
	unsigned int cpu;

	if (monitor->request.target != PMUCTL_TARGET_TASKS || monitor->request.has_domains) {
		pmuctl_visit_any(monitor, cpus, errand);
		return;
	}
	pmuctl_for_each_visited(cpu, monitor, cpus) {
		struct pmuctl_site *site = monitor->sites[cpu];

		if (errand->needs_visit(site) && !pmuctl_visit_if_here(site, errand)) {
			if (!has_named)
				cpumask_clear(monitor->to_call);
			has_named = true;
			site->visitor = cpu;
			__cpumask_set_cpu(cpu, monitor->to_call);
		}
	}
	if (has_named)
		pmuctl_visit_named(monitor, errand);
}

#endif
