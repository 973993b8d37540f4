/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A task can gain privilege, or turn non-dumpable, with no hook to tell of it. So
 * one that is followed on condition is checked whenever something of it could leave.
 */
#ifndef PMUCTL_RECHECK_H
#define PMUCTL_RECHECK_H

#include "task/member.h"

bool pmuctl_recheck_condition(struct pmuctl_member *member);

/* For the same tasks as pmuctl_access_condition_holds(). A member that fails stays barred. */
static inline bool pmuctl_recheck_member(struct pmuctl_member *member)
{
	return likely(pmuctl_member_standing(member) == PMUCTL_TRUSTED) ||
	       pmuctl_recheck_condition(member);
}

/* Before the running task loses members: no later section would find them. */
void pmuctl_recheck_now(void);

void pmuctl_recheck_init(void);
void pmuctl_recheck_exit(void);

#endif
