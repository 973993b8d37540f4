// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>

#include "count/domain.h"
#include "count/hotplug.h"
#include "count/monitor.h"
#include "count/section.h"
#include "count/site.h"
#include "pmu/claim.h"

/* Changed with hotplug held off, so that its callbacks need no lock. */
static LIST_HEAD(cpu_monitors);
static DEFINE_MUTEX(cpu_monitors_lock);
static enum cpuhp_state hotplug_state;

void pmuctl_hotplug_add(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;

	cpus_read_lock();
	/* The monitor is stopped and unseen, so this needs no IPI. */
	cpumask_and(monitor->visited, monitor->request.cpus, cpu_online_mask);
	for_each_cpu(cpu, monitor->visited)
		monitor->sites[cpu]->present = true;

	scoped_guard(mutex, &cpu_monitors_lock)
		list_add_tail(&monitor->hotplug_node, &cpu_monitors);
	cpus_read_unlock();
}

void pmuctl_hotplug_remove(struct pmuctl_monitor *monitor)
{
	cpus_read_lock();
	scoped_guard(mutex, &cpu_monitors_lock)
		list_del(&monitor->hotplug_node);
	cpus_read_unlock();
}

static void visit_sites(unsigned int cpu, void (*act)(struct pmuctl_site *))
{
	struct pmuctl_monitor *monitor;

	list_for_each_entry(monitor, &cpu_monitors, hotplug_node) {
		if (cpumask_test_cpu(cpu, monitor->request.cpus)) {
			guard(pmuctl_section)();
			act(monitor->sites[cpu]);
		} else if (monitor->request.all_cpus) {
			/* It was plugged in after the sites were made. */
			pmuctl_monitor_mark_incomplete(monitor);
		}
	}
}

static int cpu_came_online(unsigned int cpu)
{
	pmuctl_claims_add_cpu(cpu);
	pmuctl_domains_add_cpu(cpu);
	visit_sites(cpu, pmuctl_site_arrive);
	return 0;
}

static int cpu_goes_offline(unsigned int cpu)
{
	visit_sites(cpu, pmuctl_site_depart);
	pmuctl_domains_remove_cpu(cpu);
	pmuctl_claims_remove_cpu(cpu);
	return 0;
}

int pmuctl_hotplug_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "pmuctl:online",
					      cpu_came_online, cpu_goes_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void pmuctl_hotplug_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
