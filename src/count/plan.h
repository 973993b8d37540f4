/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan is one PMU's share of a monitor's events, encoded and placed once so
 * that a context switch has nothing to work out. It never changes.
 */
#ifndef PMUCTL_PLAN_H
#define PMUCTL_PLAN_H

#include "count/event.h"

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
	u64 homes;
};

struct pmuctl_plan {
	struct list_head node;
	struct pmuctl_pmu *pmu;
	struct pmuctl_group *groups;
	u32 nr_groups;
	u32 nr_events;
	struct pmuctl_planned events[];
};

static inline bool pmuctl_plan_is_for_domains(const struct pmuctl_plan *plan)
{
	return plan->pmu->scope != PMUCTL_SCOPE_CPU;
}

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
