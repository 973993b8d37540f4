// SPDX-License-Identifier: GPL-2.0-only
#include "arch/direct.h"
#include "count/monitor.h"
#include "sample/sideband.h"
#include "task/cgroup.h"
#include "task/follow.h"
#include "task/recheck.h"
#include "task/roster.h"

DEFINE_PER_CPU(struct pmuctl_roster, pmuctl_task_roster);

static void want_site(struct pmuctl_roster *here, struct pmuctl_member *member, unsigned int cpu)
{
	struct pmuctl_monitor *monitor = member->monitor;
	struct pmuctl_site *site = monitor->sites[cpu];

	if (unlikely(!site || !site->has_arrived) &&
	    !cpumask_test_cpu(cpu, monitor->request.cpus)) {
		/* This CPU was plugged in after the sites were made. */
		if (monitor->request.all_cpus)
			pmuctl_monitor_mark_incomplete(monitor);
		return;
	}
	/* The thread that stops a CPU leaves it with no tracepoint, so its site would stay. */
	if (unlikely(here->offline) && member->task->flags & PF_KTHREAD) {
		pmuctl_monitor_mark_incomplete(monitor);
		return;
	}
	if (unlikely(pmuctl_member_standing(member) != PMUCTL_TRUSTED)) {
		if (!pmuctl_recheck_condition(member))
			return;
		__this_cpu_write(pmuctl_section.on_condition, true);
	}
	site->task = member->task;
	site->is_barred = false;
	if (unlikely(site->account != member->account))
		pmuctl_site_change_account(site, member->account);
	pmuctl_roster_want(here, site);
}

/* In one section, or a group that is about to leave could evict one that has come. */
__flatten bool pmuctl_follow_hand_over(struct task_struct *next, struct pmuctl_member *member)
{
	struct pmuctl_roster *here = this_cpu_ptr(&pmuctl_task_roster);
	struct pmuctl_section *section = pmuctl_section_enter();
	unsigned int cpu = smp_processor_id();
	bool migrated = false;

	if (pmuctl_cgroup_differs(next))
		pmuctl_cgroup_hand_over(next);

	section->on_condition = false;
	pmuctl_roster_begin(here);
	for (; member; member = pmuctl_member_next(member)) {
		if (unlikely(member->last_cpu != cpu)) {
			migrated |= member->last_cpu < nr_cpu_ids;
			member->last_cpu = cpu;
		}
		if (likely(!pmuctl_member_awaits_exec(member)))
			want_site(here, member, cpu);
	}
	pmuctl_roster_apply(here);
	pmuctl_section_leave(section);
	return migrated;
}

void pmuctl_follow_current(void)
{
	guard(irqsave)();
	pmuctl_follow_switch(current);
}

void pmuctl_follow_anew(void)
{
	guard(irqsave)();
	pmuctl_cgroup_forget();
	pmuctl_follow_switch(current);
}

void pmuctl_follow_set_offline(bool offline)
{
	this_cpu_write(pmuctl_task_roster.offline, offline);
	pmuctl_cgroup_set_offline(offline);
	pmuctl_follow_anew();
}

static void inherit(const struct pmuctl_member *parent, struct task_struct *child,
		    u32 flags)
{
	struct pmuctl_monitor *monitor = parent->monitor;
	struct pmuctl_member *member = pmuctl_pool_take(&monitor->members.pool);
	int err = PTR_ERR_OR_ZERO(member) ?:
		  pmuctl_member_add(member, monitor, child, flags, parent->permit);

	if (err && err != -EEXIST && err != -ESRCH)
		pmuctl_monitor_mark_incomplete(monitor);
	if (err && !IS_ERR(member))
		pmuctl_pool_put(&monitor->members.pool, member);
}

void pmuctl_follow_fork(struct task_struct *child, bool is_thread)
{
	u32 needed = PMUCTL_TASK_INHERIT | (is_thread ? PMUCTL_TASK_PROCESS : 0);
	struct pmuctl_member *member;

	pmuctl_arch_disinherit(child);
	/*
	 * Pairs with the barrier in attach_one(): either we see our own member,
	 * or its next walk over the threads sees the child.
	 */
	smp_mb();
	guard(rcu)();
	pmuctl_for_each_member(member, current) {
		u32 flags = READ_ONCE(member->flags);

		if (flags & needed && pmuctl_recheck_member(member))
			inherit(member, child, flags);
	}
}

static void drop_unentitled(void)
{
	struct pmuctl_member *member;

	pmuctl_recheck_now();
	pmuctl_for_each_member(member, current) {
		pmuctl_access_note_exec(&member->monitor->opener, &member->permit);
		/* Direct reads were granted to the old program. */
		if (!member->monitor->direct && pmuctl_recheck_member(member))
			continue;
		pmuctl_monitor_mark_incomplete(member->monitor);
		pmuctl_member_remove(member);
	}
}

void pmuctl_follow_rename(struct task_struct *task, const char *name)
{
	struct pmuctl_member *member;

	guard(rcu)();
	pmuctl_for_each_member(member, task) {
		if (member->account && pmuctl_recheck_member(member))
			pmuctl_member_rename(member, name);
	}
}

/* The new program has its address space, but not yet its credentials. */
void pmuctl_follow_exec_begin(const char *name)
{
	struct pmuctl_member *member;

	guard(rcu)();
	drop_unentitled();
	pmuctl_for_each_member(member, current) {
		if (pmuctl_member_awaits_exec(member))
			pmuctl_member_begin(member);
	}
	/* First, so that no sample comes before the name. */
	pmuctl_sideband_rename(current, name, true);
	pmuctl_follow_current();
}

/* Now it has those too, and has not run yet. */
void pmuctl_follow_exec_end(void)
{
	guard(rcu)();
	drop_unentitled();
	pmuctl_follow_current();
}

void pmuctl_follow_exit(void)
{
	struct pmuctl_member *member;

	/*
	 * Pairs with the barrier in attach_one(): either we see the member, or
	 * it sees PF_EXITING.
	 */
	smp_mb();
	guard(rcu)();
	pmuctl_recheck_now();
	pmuctl_for_each_member(member, current)
		pmuctl_member_remove(member);
	pmuctl_follow_current();
}
