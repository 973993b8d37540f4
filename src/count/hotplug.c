// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>

#include "arch/arch.h"
#include "count/hotplug.h"
#include "count/interval.h"
#include "count/layout.h"
#include "count/site.h"
#include "pmu/claim.h"
#include "task/follow.h"

/* Changed with hotplug held off, so that its callbacks need no lock. */
static LIST_HEAD(monitors);
static DEFINE_MUTEX(monitors_lock);
static enum cpuhp_state hotplug_state;

/* A site of a whole CPU is present whenever that is online. */
static void act_on_whole_cpu(struct pmuctl_monitor *monitor, unsigned int cpu,
			     void (*act)(struct pmuctl_site *site, u64 now))
{
	struct pmuctl_part *part;

	if (monitor->request.target != PMUCTL_TARGET_CPUS)
		return;
	cpumask_set_cpu(cpu, monitor->visited);
	guard(pmuctl_section)();
	pmuctl_for_each_part(part, &monitor->request) {
		if (!part->cgroup && part->sites[cpu]->has_work)
			act(part->sites[cpu], local_clock());
	}
}

/*
 * Lets go of hotplug for the allocations, which a cgroup above its memory.high
 * can stall for minutes. The last pass makes none, so it has seen every CPU.
 */
static int equip_online_cpus(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;
	bool has_let_go;
	int err;

	do {
		has_let_go = false;
		for_each_cpu_and(cpu, monitor->request.cpus, cpu_online_mask) {
			if (monitor->sites[cpu]->is_equipped)
				continue;
			cpus_read_unlock();
			err = pmuctl_layout_equip_cpu(monitor, cpu);
			cond_resched();
			cpus_read_lock();
			if (err)
				return err;
			has_let_go = true;
		}
	} while (has_let_go);
	return 0;
}

int pmuctl_hotplug_add(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;
	int err;

	cpus_read_lock();
	err = equip_online_cpus(monitor);
	if (err)
		goto unlock;
	for_each_cpu_and(cpu, monitor->request.cpus, cpu_online_mask) {
		err = pmuctl_layout_add_domains(monitor, cpu);
		if (err)
			goto unlock;
		/* The monitor is stopped and unseen, so this needs no IPI. */
		act_on_whole_cpu(monitor, cpu, pmuctl_site_arrive);
		cond_resched();
	}
	scoped_guard(mutex, &monitors_lock)
		list_add_tail(&monitor->hotplug_node, &monitors);
unlock:
	cpus_read_unlock();
	return err;
}

void pmuctl_hotplug_remove(struct pmuctl_monitor *monitor)
{
	cpus_read_lock();
	scoped_guard(mutex, &monitors_lock)
		list_del(&monitor->hotplug_node);
	cpus_read_unlock();
}

/* Only the quota pays for this: the opener's memory cgroup could stall the hotplug. */
static void welcome(struct pmuctl_monitor *monitor, unsigned int cpu)
{
	if (pmuctl_layout_equip_cpu(monitor, cpu))
		pmuctl_monitor_mark_incomplete(monitor);
	if (pmuctl_layout_add_domains(monitor, cpu))
		WRITE_ONCE(monitor->lacks_domain, true);
	act_on_whole_cpu(monitor, cpu, pmuctl_site_arrive);
}

/* It was plugged in after the sites were made. A monitor of tasks misses only those that use it. */
static void miss(struct pmuctl_monitor *monitor)
{
	WRITE_ONCE(monitor->lacks_domain, true);
	if (monitor->request.target == PMUCTL_TARGET_CPUS)
		pmuctl_monitor_mark_incomplete(monitor);
}

static int cpu_came_online(unsigned int cpu)
{
	struct pmuctl_monitor *monitor;

	pmuctl_arch_add_cpu(cpu);
	pmuctl_claims_add_cpu(cpu);
	list_for_each_entry(monitor, &monitors, hotplug_node) {
		pmuctl_interval_set_offline(monitor, false);
		if (cpumask_test_cpu(cpu, monitor->request.cpus))
			welcome(monitor, cpu);
		else if (monitor->request.all_cpus)
			miss(monitor);
		pmuctl_interval_adopt_domains(monitor);
	}
	pmuctl_follow_set_offline(false);
	return 0;
}

static int cpu_goes_offline(unsigned int cpu)
{
	struct pmuctl_monitor *monitor;

	pmuctl_follow_set_offline(true);
	list_for_each_entry(monitor, &monitors, hotplug_node) {
		if (cpumask_test_cpu(cpu, monitor->request.cpus))
			act_on_whole_cpu(monitor, cpu, pmuctl_site_depart);
		pmuctl_interval_set_offline(monitor, true);
	}
	pmuctl_claims_remove_cpu(cpu);
	list_for_each_entry(monitor, &monitors, hotplug_node)
		pmuctl_interval_adopt_domains(monitor);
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
