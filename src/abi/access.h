/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks an opener may measure. docs/security.md has the rules. */
#ifndef PMUCTL_ACCESS_H
#define PMUCTL_ACCESS_H

#include "abi/opener.h"

enum pmuctl_standing {
	PMUCTL_TRUSTED,			/* whatever it does, up to its next exec */
	PMUCTL_ON_CONDITION,		/* for as long as the opener could trace it */
	PMUCTL_BARRED,			/* it has failed that condition */
};

/* Leave to measure a task, which its children inherit. */
struct pmuctl_permit {
	u32 label;			/* the task's, when the security modules agreed */
	u8 standing;
};

/* Under the task's exec_update_lock, unless it is the caller. It is BARRED for a refusal. */
struct pmuctl_permit pmuctl_access_ask(const struct pmuctl_opener *opener,
				       struct task_struct *task,
				       const struct pmuctl_task *request);
/* For a task of this CPU, or the caller's thread or new child: its mm must stay. Safe in an NMI. */
bool pmuctl_access_condition_holds(const struct pmuctl_opener *opener,
				   const struct pmuctl_permit *permit, struct task_struct *task);
void pmuctl_access_note_exec(const struct pmuctl_opener *opener, struct pmuctl_permit *permit);

/* From the caller's namespace to the opener's; 0 for a process that is none of its business. */
pid_t pmuctl_access_show_pid(const struct pmuctl_opener *opener, pid_t pid);

#endif
