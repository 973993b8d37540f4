/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An account is a member with the task's own share of the sites' counts. It
 * outlives its task, and goes with the monitor.
 */
#ifndef PMUCTL_ACCOUNT_H
#define PMUCTL_ACCOUNT_H

#include <linux/seqlock.h>

#include "count/growth.h"
#include "task/member.h"

struct pmuctl_site;

struct pmuctl_account {
	struct pmuctl_member member;	/* first, as they are allocated as one */
	struct list_head node;		/* the list only grows, and is safe to walk at any time */
	struct pmuctl_task_info info;	/* under members_lock */

	/* Written in a section, by the CPU that runs the task */
	seqcount_t sequence;
	u32 nr_resets;			/* behind the monitor's, if the events are stale */
	struct pmuctl_growth events[];
};

static inline size_t pmuctl_account_size(u32 nr_events)
{
	return struct_size_t(struct pmuctl_account, events, nr_events);
}

/* In a section: gives the site's account all that was counted up to its last update. */
void pmuctl_account_charge(struct pmuctl_site *site);
/* From any CPU. */
void pmuctl_account_values(const struct pmuctl_account *account, u32 first, u32 nr,
			   struct pmuctl_value *values);

#endif
