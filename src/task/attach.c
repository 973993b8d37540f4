// SPDX-License-Identifier: GPL-2.0-only
/* Makes members of tasks that are already running, forking and exiting. */
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "abi/copy.h"
#include "abi/refusal.h"
#include "bounds.h"
#include "count/layout.h"
#include "pmu/statistics.h"
#include "task/account.h"
#include "task/attach.h"
#include "task/follow.h"

#define MEMBER_FLAGS	(PMUCTL_OFFSPRING_FLAGS | PMUCTL_TASK_ON_EXEC)

struct attachment {
	struct pmuctl_monitor *monitor;
	u32 flags;
	struct pmuctl_permit permit;
	struct list_head spares;	/* members allocated before the walk */
	unsigned int nr_spares;
	bool found_live_task;
};

/* Returns 1 for a new member, 0 for none, or an errno. */
static int attach_one(struct attachment *attachment, struct task_struct *task)
{
	struct pmuctl_member *member;
	int err;

	member = list_first_entry_or_null(&attachment->spares, struct pmuctl_member, sibling);
	if (!member)
		return -EAGAIN;
	list_del(&member->sibling);
	err = pmuctl_member_add(member, attachment->monitor, task, attachment->flags,
				attachment->permit);
	if (err)
		list_add(&member->sibling, &attachment->spares);
	else
		attachment->nr_spares--;
	if (err && err != -EEXIST)
		return err == -ESRCH ? 0 : err;

	/*
	 * Pairs with the barriers in the fork and exit hooks, and with the one
	 * in __schedule(): they see the member, or we see what they did.
	 */
	smp_mb();
	if (!err && READ_ONCE(task->flags) & PF_EXITING) {
		pmuctl_member_remove(member);
		return 1;
	}
	if (READ_ONCE(task->on_rq))
		__cpumask_set_cpu(task_cpu(task), attachment->monitor->to_call);
	attachment->found_live_task = true;
	return !err;
}

/* Returns 1 if it added any, 0 if not, or an errno. */
static int walk_threads(struct attachment *attachment, struct task_struct *task)
{
	struct task_struct *thread;
	int added = 0;

	guard(rcu)();
	if (!(attachment->flags & PMUCTL_TASK_PROCESS))
		return min(attach_one(attachment, task), 0);

	for_each_thread(task, thread) {
		int result = attach_one(attachment, thread);

		if (result < 0)
			return result;
		added |= result;
	}
	return added;
}

static int stock_spares(struct attachment *attachment, unsigned int nr)
{
	while (attachment->nr_spares < nr) {
		struct pmuctl_member *member;

		member = pmuctl_pool_alloc(&attachment->monitor->members.pool);
		if (IS_ERR(member))
			return PTR_ERR(member);
		list_add(&member->sibling, &attachment->spares);
		attachment->nr_spares++;
		cond_resched();
	}
	return 0;
}

static void free_spares(struct attachment *attachment)
{
	struct pmuctl_member *member, *next;

	list_for_each_entry_safe(member, next, &attachment->spares, sibling) {
		list_del(&member->sibling);
		pmuctl_pool_free(&attachment->monitor->members.pool, member);
		cond_resched();
	}
	attachment->nr_spares = 0;
}

/*
 * Members pass themselves on to new threads, so a walk that adds none has
 * caught up with those that were being born.
 */
static int attach_threads(struct attachment *attachment, struct task_struct *task)
{
	bool process = attachment->flags & PMUCTL_TASK_PROCESS;
	int result = -EAGAIN;

	do {
		/* After a whole walk, few are missing; and spares count against the quota. */
		unsigned int nr = process && result == -EAGAIN ? get_nr_threads(task) : 0;

		if (fatal_signal_pending(current))
			return -EINTR;
		result = stock_spares(attachment, nr + 1) ?: walk_threads(attachment, task);
	} while (result > 0 || result == -EAGAIN);
	return result;
}

static int explain(const struct pmuctl_monitor *monitor, int err, struct pmuctl_refusal *refusal)
{
	switch (err) {
	case -ESRCH:
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_TASK);
	case -EACCES:
		return pmuctl_refuse(refusal, PMUCTL_REASON_TASK_DENIED);
	case -ENOMEM:
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	case -ERANGE:
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_TASK_LIMIT, PMUCTL_MAX_TASKS);
	case -E2BIG:
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BUSY_TASK, PMUCTL_MAX_TASK_EVENTS);
	case -EUSERS:
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_CROWDED_TASK,
					  PMUCTL_MAX_TASK_MONITORS);
	case -EDQUOT:
		return pmuctl_bill_refuse(&monitor->bill, refusal);
	default:
		return err;
	}
}

static int attach_found(struct attachment *attachment, struct task_struct *task,
			const struct pmuctl_task *request, struct pmuctl_refusal *refusal)
{
	struct pmuctl_monitor *monitor = attachment->monitor;
	int err;

	/* No exec may come between the check and the attach. */
	if (down_read_killable(&task->signal->exec_update_lock))
		return -EINTR;
	attachment->permit = pmuctl_access_ask(&monitor->opener, task, request);
	if (attachment->permit.standing != PMUCTL_BARRED)
		err = attach_threads(attachment, task);
	else
		err = -EACCES;
	up_read(&task->signal->exec_update_lock);
	return explain(monitor, err ?: attachment->found_live_task ? 0 : -ESRCH, refusal);
}

static struct task_struct *get_task(const struct pmuctl_monitor *monitor, pid_t pid)
{
	if (!pid)
		return get_task_struct(current);
	guard(rcu)();
	return get_pid_task(find_pid_ns(pid, monitor->opener.pid_ns), PIDTYPE_PID);
}

static int attach_request(struct attachment *attachment, const struct pmuctl_task *request,
			  struct pmuctl_refusal *refusal)
{
	struct pmuctl_monitor *monitor = attachment->monitor;
	struct task_struct *task;
	int err;

	if (request->reserved || request->pid < 0 ||
	    request->flags & ~(MEMBER_FLAGS | PMUCTL_TASK_PROOF))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	task = get_task(monitor, request->pid);
	if (!task)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_TASK);

	if (request->flags & PMUCTL_OFFSPRING_FLAGS)
		pmuctl_pool_fill(&monitor->members.pool);
	attachment->flags = request->flags & MEMBER_FLAGS;
	attachment->found_live_task = false;
	err = attach_found(attachment, task, request, refusal);
	put_task_struct(task);
	/* Now, as the caller can stall the next request's copy. */
	free_spares(attachment);

	/* Some of the process's threads may be in, and the others never will be. */
	if (err && attachment->found_live_task)
		pmuctl_monitor_mark_incomplete(monitor);
	return err;
}

static void follow_here(void *unused)
{
	pmuctl_count_ipi();
	pmuctl_follow_current();
}

int pmuctl_attach_tasks(struct pmuctl_monitor *monitor, struct pmuctl_attach *attach)
{
	struct attachment attachment = { .monitor = monitor };
	struct pmuctl_refusal *refusal = &attach->refusal;
	struct pmuctl_array array;
	int err;

	if (attach->flags)
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!monitor->configured || monitor->request.target != PMUCTL_TARGET_TASKS)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_FOR_TASKS);
	if (monitor->direct)
		return pmuctl_refuse(refusal, PMUCTL_REASON_ONE_THREAD);
	if (!attach->nr_tasks || attach->nr_tasks > PMUCTL_MAX_TASKS)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_TASK_LIMIT, PMUCTL_MAX_TASKS);
	err = pmuctl_array_init(&array, attach->tasks, attach->nr_tasks, attach->task_size,
				offsetofend(struct pmuctl_task, reserved));

	INIT_LIST_HEAD(&attachment.spares);
	cpumask_clear(monitor->to_call);
	for (u32 i = 0; !err && i < array.length; i++) {
		struct pmuctl_task request;

		err = pmuctl_array_get(&array, i, &request, sizeof(request)) ?:
		      attach_request(&attachment, &request, refusal);
		if (err)
			refusal->index = i;
		cond_resched();
	}
	/* A task that is on a CPU would otherwise wait for its next switch. */
	on_each_cpu_mask(monitor->to_call, follow_here, NULL, true);
	return err;
}

int pmuctl_attach_caller(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	const struct pmuctl_task request = {};
	struct pmuctl_permit permit = pmuctl_access_ask(&monitor->opener, current, &request);
	struct pmuctl_account *account;
	int err;

	if (permit.standing == PMUCTL_BARRED)
		return explain(monitor, -EACCES, refusal);
	account = kzalloc(pmuctl_account_size(monitor->request.nr_events),
			  GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	err = account ? pmuctl_layout_prepare_accounts(monitor) : -ENOMEM;

	guard(rcu)();
	err = err ?: pmuctl_member_add(&account->member, monitor, current, 0, permit);
	if (err) {
		kfree(account);
		return explain(monitor, err, refusal);
	}
	pmuctl_follow_current();
	return 0;
}
