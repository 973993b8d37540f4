// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "bounds.h"
#include "count/monitor.h"
#include "task/account.h"

/* Taken at attach, fork, exec and exit; never in an interrupt or at a switch. */
static DEFINE_RAW_SPINLOCK(members_lock);

static void unlink_member(struct pmuctl_member *member)
{
	struct pmuctl_members *members = &member->monitor->members;

	hlist_del_init_rcu(&member->hashed);
	list_del(&member->sibling);
	WRITE_ONCE(members->nr, members->nr - 1);
	if (member->account)
		member->account->info.flags |= PMUCTL_TASK_INFO_GONE;
}

static void free_member(struct pmuctl_member *member)
{
	if (!member->account)
		kfree_rcu(member, rcu);
}

/* An exec can change a thread's id too. */
static void identify(struct pmuctl_member *member, const char *name)
{
	struct pid_namespace *ns = member->monitor->opener.pid_ns;
	struct pmuctl_task_info *info = &member->account->info;

	strscpy_pad(info->name, name, sizeof(info->name));
	if (!pid_alive(member->task))
		return;
	info->pid = task_tgid_nr_ns(member->task, ns);
	WRITE_ONCE(info->tid, task_pid_nr_ns(member->task, ns));
}

static void open_account(struct pmuctl_member *member)
{
	struct pmuctl_account *account = container_of(member, struct pmuctl_account, member);
	struct pmuctl_members *members = &member->monitor->members;

	member->account = account;
	seqcount_init(&account->sequence);
	identify(member, member->task->comm);
	list_add_tail_rcu(&account->node, &members->accounts);
	/* Pairs with the acquire in read.c: the list has that many. */
	smp_store_release(&members->nr_accounts, members->nr_accounts + 1);
}

/* A task that is named twice gets all that was asked for either time. */
static void merge(struct pmuctl_member *member, u32 flags, struct pmuctl_permit permit)
{
	if (pmuctl_member_standing(member) == PMUCTL_BARRED) {
		member->permit.label = permit.label;
		WRITE_ONCE(member->permit.standing, permit.standing);
	}
	WRITE_ONCE(member->flags, ((member->flags | flags) & PMUCTL_OFFSPRING_FLAGS) |
				  (member->flags & flags & PMUCTL_TASK_ON_EXEC));
}

/* What unprivileged monitors give a task to do at its every switch, with the runqueue locked. */
struct load {
	unsigned int nr_monitors;
	unsigned int nr_events;
};

static void add_load(struct load *load, const struct pmuctl_monitor *monitor)
{
	if (monitor->opener.rights & PMUCTL_RIGHT_ANY_TASK)
		return;
	load->nr_monitors++;
	load->nr_events += monitor->request.nr_events;
}

static int link_member(struct pmuctl_member *member, struct pmuctl_monitor *monitor,
		       struct task_struct *task, u32 flags, struct pmuctl_permit permit)
{
	struct pmuctl_members *members = &monitor->members;
	struct pmuctl_member *other;
	struct load load = {};

	if (members->closed || READ_ONCE(task->flags) & PF_EXITING)
		return -ESRCH;
	add_load(&load, monitor);
	pmuctl_for_each_member(other, task) {
		if (other->monitor == monitor) {
			merge(other, flags, permit);
			return -EEXIST;
		}
		add_load(&load, other->monitor);
	}
	if (load.nr_events > PMUCTL_MAX_TASK_EVENTS)
		return -E2BIG;
	if (load.nr_monitors > PMUCTL_MAX_TASK_MONITORS)
		return -EUSERS;
	if (members->nr == PMUCTL_MAX_TASKS || members->nr_accounts == PMUCTL_MAX_TASKS)
		return -ERANGE;

	member->task = task;
	member->monitor = monitor;
	member->flags = flags;
	member->permit = permit;
	/* A child is placed on its first CPU, which is no migration. */
	member->last_cpu = READ_ONCE(task->__state) == TASK_NEW ? nr_cpu_ids : task_cpu(task);
	if (members->keeps_accounts || monitor->direct)
		open_account(member);
	list_add_tail(&member->sibling, &members->list);
	hlist_add_head_rcu(&member->hashed, pmuctl_table_bucket(task));
	WRITE_ONCE(members->nr, members->nr + 1);
	/* Pairs with the acquire in pmuctl_members_all_gone(). */
	smp_store_release(&members->ever, true);
	return 0;
}

/*
 * The member stays the caller's unless this returns 0. -EEXIST means that the
 * monitor follows the task already, -ESRCH that one of them is going away,
 * -ERANGE that the monitor is full, and -E2BIG or -EUSERS that the task has too
 * many events or monitors.
 */
int pmuctl_member_add(struct pmuctl_member *member, struct pmuctl_monitor *monitor,
		      struct task_struct *task, u32 flags, struct pmuctl_permit permit)
{
	int err;

	raw_spin_lock(&members_lock);
	err = link_member(member, monitor, task, flags, permit);
	raw_spin_unlock(&members_lock);
	return err;
}

/* The exec that it waited for has come. */
void pmuctl_member_begin(struct pmuctl_member *member)
{
	raw_spin_lock(&members_lock);
	WRITE_ONCE(member->flags, member->flags & ~PMUCTL_TASK_ON_EXEC);
	raw_spin_unlock(&members_lock);
}

/* Under RCU. An exit, an attach and a close may all try; the first one wins. */
void pmuctl_member_remove(struct pmuctl_member *member)
{
	struct pmuctl_monitor *monitor = member->monitor;
	bool won;

	raw_spin_lock(&members_lock);
	won = !hlist_unhashed(&member->hashed);
	if (won)
		unlink_member(member);
	raw_spin_unlock(&members_lock);
	if (!won)
		return;

	if (pmuctl_members_all_gone(&monitor->members))
		pmuctl_monitor_wake(monitor);
	free_member(member);
}

void pmuctl_member_rename(struct pmuctl_member *member, const char *name)
{
	raw_spin_lock(&members_lock);
	identify(member, name);
	raw_spin_unlock(&members_lock);
}

struct pmuctl_task_info pmuctl_member_info(const struct pmuctl_member *member)
{
	struct pmuctl_task_info info;

	raw_spin_lock(&members_lock);
	info = member->account->info;
	raw_spin_unlock(&members_lock);
	return info;
}

void pmuctl_members_init(struct pmuctl_members *members, struct mem_cgroup *memcg)
{
	INIT_LIST_HEAD(&members->list);
	INIT_LIST_HEAD(&members->accounts);
	pmuctl_pool_init(&members->pool, memcg);
}

void pmuctl_members_keep_accounts(struct pmuctl_members *members, u32 nr_events,
				  struct pmuctl_bill *bill)
{
	members->keeps_accounts = true;
	members->pool.member_size = kmalloc_size_roundup(pmuctl_account_size(nr_events));
	members->pool.bill = bill;
}

static struct pmuctl_member *unlink_any(struct pmuctl_members *members)
{
	struct pmuctl_member *member;

	raw_spin_lock(&members_lock);
	members->closed = true;
	member = list_first_entry_or_null(&members->list, struct pmuctl_member, sibling);
	if (member)
		unlink_member(member);
	raw_spin_unlock(&members_lock);
	return member;
}

void pmuctl_members_remove_all(struct pmuctl_members *members)
{
	struct pmuctl_member *member;

	while ((member = unlink_any(members))) {
		free_member(member);
		cond_resched();
	}
}

void pmuctl_members_destroy(struct pmuctl_members *members)
{
	struct pmuctl_account *account, *next;

	list_for_each_entry_safe(account, next, &members->accounts, node) {
		kfree(account);
		cond_resched();
	}
	pmuctl_pool_destroy(&members->pool);
}
