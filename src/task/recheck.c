// SPDX-License-Identifier: GPL-2.0-only
#include <linux/irq_work.h>

#include "count/monitor.h"
#include "task/follow.h"
#include "task/recheck.h"
#include "task/roster.h"

/* A section may be in an NMI, or in the middle of an overflow, where no site can depart. */
static DEFINE_PER_CPU(struct irq_work, dismissals);

/* Under RCU, or with preemption off. */
bool pmuctl_recheck_condition(struct pmuctl_member *member)
{
	struct pmuctl_monitor *monitor = member->monitor;

	if (pmuctl_member_standing(member) == PMUCTL_BARRED)
		return false;
	if (pmuctl_access_condition_holds(&monitor->opener, &member->permit, member->task))
		return true;
	WRITE_ONCE(member->permit.standing, PMUCTL_BARRED);
	pmuctl_monitor_mark_incomplete(monitor);
	return false;
}

/* Every count is taken, and every record written, in a section. This runs at its start. */
void pmuctl_recheck_present(void)
{
	struct pmuctl_site *site = hlist_entry_safe(__this_cpu_read(pmuctl_task_roster.sites.first),
						    struct pmuctl_site, followed);
	struct pmuctl_member *member;

	if (!site)
		return;
	pmuctl_for_each_member(member, site->task) {
		if (pmuctl_recheck_member(member))
			continue;
		site = member->monitor->sites[smp_processor_id()];
		if (site && site->present) {
			pmuctl_site_bar(site);
			irq_work_queue(this_cpu_ptr(&dismissals));
		}
	}
}

void pmuctl_recheck_now(void)
{
	if (!this_cpu_read(pmuctl_section.on_condition))
		return;
	guard(pmuctl_section)();
}

static void dismiss(struct irq_work *work)
{
	pmuctl_follow_current();
}

void pmuctl_recheck_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(dismissals, cpu) = IRQ_WORK_INIT_HARD(dismiss);
}

void pmuctl_recheck_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		irq_work_sync(per_cpu_ptr(&dismissals, cpu));
}
