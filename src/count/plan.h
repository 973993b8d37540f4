/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan is one PMU's share of a part's events, encoded and placed once so
 * that a context switch has nothing to work out. It never changes.
 */
#ifndef PMUCTL_PLAN_H
#define PMUCTL_PLAN_H

#include "count/part.h"
#include "schedule/rank.h"

struct pmuctl_planned {
	/* The plan's, or the software PMU: its events may join any group. */
	struct pmuctl_pmu *pmu;
	struct pmuctl_encoding encoding;
	const struct pmuctl_event *request;
	u16 index;			/* in the monitor's list */
	u8 home;			/* the counter that it takes if it can */
};

struct pmuctl_group {
	u32 first;
	u32 nr_events;
	u64 homes;			/* 0 if it needs no counter, and so never waits */
	u64 reach;			/* the counters that suit any of its events */
	u8 nr_slots;
	bool exclusive;
	/* Each event just counts, on one counter that it shares in the usual way, unpolled. */
	bool is_plain;
	enum pmuctl_rank rank;
};

struct pmuctl_plan {
	struct list_head node;		/* in the monitor, where a PMU's are side by side */
	struct list_head in_part;
	u64 serial;			/* the older plan has the lower */
	struct pmuctl_part *part;
	struct pmuctl_pmu *pmu;
	enum pmuctl_owner owner;
	enum pmuctl_rank best_rank;	/* of its groups that need counters */
	u64 homes;			/* of all its groups */
	bool needs_schedule;		/* they cannot simply all be at home */
	bool has_free_groups;		/* some need no counter */
	u64 turn_ns;
	struct pmuctl_group *groups;	/* allocated with it */
	u32 nr_groups;
	u32 nr_events;
	struct pmuctl_planned events[];
};

/*
 * These need the registry's lock. After a failure, the list is still to free.
 * A claim gives -EAGAIN if it has found counters or events that cannot be used.
 */
int pmuctl_plans_make(struct list_head *plans, const struct pmuctl_request *request,
		      struct pmuctl_refusal *refusal);
int pmuctl_plans_claim(struct list_head *plans, bool may_park, struct pmuctl_refusal *refusal);
void pmuctl_plans_release(struct list_head *plans);

unsigned long pmuctl_plans_hooks(const struct list_head *plans);
void pmuctl_plans_free(struct list_head *plans);

#endif
