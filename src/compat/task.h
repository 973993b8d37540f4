/* SPDX-License-Identifier: GPL-2.0-only */
/* What kernels keep in different places of a task, or tell differently of one. */
#ifndef PMUCTL_COMPAT_TASK_H
#define PMUCTL_COMPAT_TASK_H

#include <linux/sched.h>
#include <linux/sched/coredump.h>

#include "compat/features.h"

#ifdef HAVE_EXEC_STATE
#include <linux/sched/exec_state.h>
#endif

/*
 * The namespace in which it takes CAP_SYS_PTRACE to look into the task, or NULL if
 * that is dumpable. mm is the task's, or NULL. Under RCU, or with preemption off.
 */
static inline struct user_namespace *pmuctl_guarding_ns(const struct task_struct *task,
							struct mm_struct *mm)
{
#ifdef HAVE_EXEC_STATE
	const struct task_exec_state *state = rcu_dereference_raw(task->exec_state);

	return READ_ONCE(state->dumpable) == TASK_DUMPABLE_OWNER ? NULL : state->user_ns;
#else
	return !mm || get_dumpable(mm) == SUID_DUMP_USER ? NULL : mm->user_ns;
#endif
}

/* Older kernels have one context for hardware events, and another for the rest. */
#ifdef HAVE_ONE_PERF_CONTEXT
#define PMUCTL_PERF_SHARES_CONTEXTS		true
#define pmuctl_perf_hardware_context(task)	READ_ONCE((task)->perf_event_ctxp)
#else
#define PMUCTL_PERF_SHARES_CONTEXTS		false
#define pmuctl_perf_hardware_context(task)	READ_ONCE((task)->perf_event_ctxp[perf_hw_context])
#endif

/* For the parameters of tracepoints' probes. */
#ifdef HAVE_WIDE_CLONE_FLAGS
#define PMUCTL_CLONE_FLAGS_TYPE		u64
#else
#define PMUCTL_CLONE_FLAGS_TYPE		unsigned long
#endif
#ifdef HAVE_GROUP_DEAD
#define PMUCTL_EXIT_PARAMETERS		struct task_struct *task, bool group_dead
#else
#define PMUCTL_EXIT_PARAMETERS		struct task_struct *task
#endif

/* The pages that a user has pinned, also through others. A small kernel keeps no such sum. */
#ifdef HAVE_USER_LOCKED_VM
#define pmuctl_user_pages(user)			atomic_long_read(&(user)->locked_vm)
#define pmuctl_user_add_pages(user, pages)	atomic_long_add(pages, &(user)->locked_vm)
#else
#define pmuctl_user_pages(user)			((void)(user), 0)
#define pmuctl_user_add_pages(user, pages)	((void)(user), (void)(pages))
#endif

#endif
