// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel opens rdpmc to an address space whose perf_rdpmc_allowed is above
 * zero, unless the administrator forbids it. It looks only when it loads that
 * space, and a fork copies the number.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "arch/direct.h"
#include "arch/x86/model.h"
#include "arch/x86/registers.h"
#include "arch/x86/wipe.h"

#define FORK_PATIENCE		(10 * HZ)

/* One for each address space, however many of its threads read directly. */
struct pmuctl_grant {
	struct list_head node;
	struct mm_struct *mm;
	struct task_struct *task;	/* any thread of its process */
	unsigned int nr_users;		/* 0 while it is ending */
};

static LIST_HEAD(grants);
static DEFINE_MUTEX(grants_lock);

/* From before it copies the address space until the fork hook has seen the child. */
static bool is_forking(struct task_struct *parent)
{
	struct task_struct *task;

	if (!hlist_empty(&parent->signal->multiprocess))
		return true;
	/* A child is on the list of tasks before its fork leaves that one. */
	smp_rmb();
	guard(rcu)();
	for_each_process(task) {
		if (READ_ONCE(task->__state) == TASK_NEW &&
		    same_thread_group(rcu_dereference(task->real_parent), parent))
			return true;
	}
	return false;
}

/* Each of them may have a copy of the number as it was. */
static void outlast_forks(const struct pmuctl_grant *grant)
{
	unsigned long deadline = jiffies + FORK_PATIENCE;

	if (grant->mm == current->mm && get_nr_threads(current) == 1)
		return;
	while (is_forking(grant->task) && time_before(jiffies, deadline))
		fsleep(100);
}

/* The wait is as long as the process cares to make it, and so is outside the lock. */
static void end_grant(struct pmuctl_grant *grant)
{
	atomic_dec(&grant->mm->context.perf_rdpmc_allowed);
	if (atomic_read(&grant->mm->mm_users)) {
		cpus_read_lock();
		pmuctl_x86_unload(grant->mm);
		cpus_read_unlock();
		outlast_forks(grant);
	}
	scoped_guard(mutex, &grants_lock)
		list_del(&grant->node);
	put_task_struct(grant->task);
	mmdrop(grant->mm);
	kfree(grant);
}

static struct pmuctl_grant *begin_grant(void)
{
	struct pmuctl_grant *grant = kzalloc(sizeof(*grant), GFP_KERNEL_ACCOUNT);

	if (!grant)
		return NULL;
	*grant = (struct pmuctl_grant){
		.mm = current->mm, .task = get_task_struct(current), .nr_users = 1
	};
	mmgrab(grant->mm);
	list_add(&grant->node, &grants);
	/* The fork hook must know of a grant before a child can have a copy of it. */
	smp_mb();
	atomic_inc(&grant->mm->context.perf_rdpmc_allowed);
	cpus_read_lock();
	pmuctl_x86_wipe_rest();
	pmuctl_x86_unload(grant->mm);
	cpus_read_unlock();
	return grant;
}

static struct pmuctl_grant *get_grant(void)
{
	struct pmuctl_grant *grant;

	guard(mutex)(&grants_lock);
	list_for_each_entry(grant, &grants, node) {
		if (grant->mm == current->mm && grant->nr_users) {
			grant->nr_users++;
			return grant;
		}
	}
	return begin_grant();
}

struct pmuctl_grant *pmuctl_arch_grant(void)
{
	struct pmuctl_grant *grant = get_grant();

	if (!grant)
		return ERR_PTR(-ENOMEM);
	if (__read_cr4() & X86_CR4_PCE)
		return grant;
	pmuctl_arch_revoke(grant);
	return ERR_PTR(-EOPNOTSUPP);
}

void pmuctl_arch_revoke(struct pmuctl_grant *grant)
{
	scoped_guard(mutex, &grants_lock) {
		if (--grant->nr_users)
			return;
	}
	end_grant(grant);
}

/* None of the number is the child's: it gets neither our mappings nor perf's. */
void pmuctl_arch_disinherit(struct task_struct *child)
{
	if (!list_empty(&grants) && child->mm && child->mm != current->mm)
		atomic_set(&child->mm->context.perf_rdpmc_allowed, 0);
}

void pmuctl_arch_allow_reads(bool allowed)
{
}

u32 pmuctl_arch_user_counter(unsigned int counter)
{
	return x86_rdpmc_index(counter);
}
