/* SPDX-License-Identifier: GPL-2.0-only */
/* What an architecture supplies so that a thread can read its core's counters itself. */
#ifndef PMUCTL_ARCH_DIRECT_H
#define PMUCTL_ARCH_DIRECT_H

#include <linux/sched.h>

struct pmuctl_grant;

/* For the current task. The fork hook must be in place until the revocation has returned. */
struct pmuctl_grant *pmuctl_arch_grant(void);
void pmuctl_arch_revoke(struct pmuctl_grant *grant);
/* In the fork hook. */
void pmuctl_arch_disinherit(struct task_struct *child);

/* In a section, on a CPU that has a core PMU: for the thread that is to run. It may be repeated. */
void pmuctl_arch_allow_reads(bool allowed);
/* The number by which user mode knows one of the driver's counters. */
u32 pmuctl_arch_user_counter(unsigned int counter);

#endif
