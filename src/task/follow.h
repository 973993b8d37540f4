/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps sites and members in step with tasks as they run, fork, exec and exit. */
#ifndef PMUCTL_FOLLOW_H
#define PMUCTL_FOLLOW_H

#include "task/cgroup.h"
#include "task/member.h"

/* member is next's first, or NULL. */
bool pmuctl_follow_hand_over(struct task_struct *next, struct pmuctl_member *member);

/* Interrupts are off. Returns true if next is followed and has migrated. */
static inline bool pmuctl_follow_switch(struct task_struct *next)
{
	struct pmuctl_member *member = pmuctl_member_first(next);

	if (!member && !__this_cpu_read(pmuctl_task_roster.sites.first) &&
	    !pmuctl_cgroup_differs(next))
		return false;
	return pmuctl_follow_hand_over(next, member);
}

/* The running task's members have changed. */
void pmuctl_follow_current(void);
/* Its cgroup may have, or what is wanted of that on this CPU. */
void pmuctl_follow_anew(void);
/* For a CPU's own hotplug callbacks. */
void pmuctl_follow_set_offline(bool offline);

/* These run in the task that does the deed. */
void pmuctl_follow_fork(struct task_struct *child, bool is_thread);
void pmuctl_follow_exec_begin(const char *name);
void pmuctl_follow_exec_end(void);
void pmuctl_follow_exit(void);
/* This runs in any task. */
void pmuctl_follow_rename(struct task_struct *task, const char *name);

#endif
