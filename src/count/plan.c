// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "abi/refusal.h"
#include "count/assign.h"
#include "count/plan.h"
#include "pmu/bank.h"
#include "pmu/claim.h"
#include "pmu/registry.h"
#include "pmu/software.h"
#include "pmu/trial.h"

/*
 * A group goes to the PMUs of its hardware events, or else to the software PMU.
 * Events of a wider scope never wait, so software events need not join them.
 * Returns how many of its events that gives this PMU, or an errno.
 */
static int nr_hosted(const struct pmuctl_pmu *pmu,
		     const struct pmuctl_request *request, const struct pmuctl_span *span,
		     struct pmuctl_refusal *refusal)
{
	int software = 0, ours = 0, theirs = 0;
	bool in_domains = false;

	for (u32 i = span->first; i < span->end; i++) {
		const struct pmuctl_event *event = &request->events[i].request;

		if (!request->events[i].cpus)
			continue;
		if (event->type == PMUCTL_TYPE_SOFTWARE)
			software++;
		else if (pmuctl_event_is_for(event, pmu, request->cpus))
			ours++;
		else
			theirs++;
		in_domains |= request->events[i].in_domains;

		if (ours && theirs) {
			refusal->index = i;
			return pmuctl_refuse(refusal, PMUCTL_REASON_MIXED_GROUP);
		}
	}
	if (pmu == &pmuctl_software_pmu)
		return !theirs || in_domains ? software : 0;
	return ours && !in_domains ? ours + software : ours;
}

static struct pmuctl_group *add_group(struct pmuctl_plan *plan,
				      const struct pmuctl_request *request,
				      const struct pmuctl_span *span)
{
	struct pmuctl_group *group = &plan->groups[plan->nr_groups++];

	group->first = plan->nr_events;
	for (u32 i = span->first; i < span->end; i++) {
		const struct pmuctl_event *event = &request->events[i].request;
		struct pmuctl_planned *planned;

		if (!request->events[i].cpus ||
		    request->events[i].in_domains != pmuctl_plan_is_for_domains(plan))
			continue;
		planned = &plan->events[plan->nr_events++];
		planned->pmu = event->type == PMUCTL_TYPE_SOFTWARE ?
			       &pmuctl_software_pmu : plan->pmu;
		planned->request = event;
		planned->index = i;
		/* It passed pmuctl_events_check(), so this succeeds. */
		pmuctl_event_encode(event, planned->pmu, request->target, &planned->encoding);
	}
	group->nr_events = plan->nr_events - group->first;
	return group;
}

/* Beside the groups before it if there is room, and else on its own. */
static bool find_homes(struct pmuctl_plan *plan, struct pmuctl_group *group,
		       u64 taken)
{
	struct pmuctl_planned *events = &plan->events[group->first];
	u64 all = pmuctl_pmu_counters(plan->pmu);
	struct pmuctl_assignment assignment;

	if (!pmuctl_assign(&assignment, events, group->nr_events, all & ~taken) &&
	    !pmuctl_assign(&assignment, events, group->nr_events, all))
		return false;

	group->homes = assignment.slots | assignment.seconds;
	while (assignment.slots) {
		unsigned int slot = pmuctl_take_slot(&assignment.slots);

		events[assignment.event[slot]].home = slot;
	}
	return true;
}

static int fill_plan(struct pmuctl_plan *plan, const struct pmuctl_request *request,
		     struct pmuctl_refusal *refusal)
{
	u64 taken = 0;

	for (struct pmuctl_span span = {}; pmuctl_next_span(request, &span);) {
		struct pmuctl_group *group;

		if (!nr_hosted(plan->pmu, request, &span, refusal))
			continue;
		group = add_group(plan, request, &span);
		if (!find_homes(plan, group, taken)) {
			refusal->index = span.first;
			return pmuctl_refuse(refusal, PMUCTL_REASON_LARGE_GROUP);
		}
		taken |= group->homes;
	}
	return 0;
}

static int make_plan(struct list_head *plans, struct pmuctl_pmu *pmu,
		     const struct pmuctl_request *request,
		     struct pmuctl_refusal *refusal)
{
	u32 nr_events = 0, nr_groups = 0;
	struct pmuctl_plan *plan;

	for (struct pmuctl_span span = {}; pmuctl_next_span(request, &span);) {
		int nr = nr_hosted(pmu, request, &span, refusal);

		if (nr < 0)
			return nr;
		nr_events += nr;
		nr_groups += nr > 0;
	}
	if (!nr_events)
		return 0;

	plan = kvzalloc(struct_size(plan, events, nr_events), GFP_KERNEL_ACCOUNT);
	if (!plan)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	list_add_tail(&plan->node, plans);
	plan->pmu = pmu;
	plan->groups = kvcalloc(nr_groups, sizeof(*plan->groups), GFP_KERNEL_ACCOUNT);
	if (!plan->groups)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	return fill_plan(plan, request, refusal);
}

int pmuctl_plans_make(struct list_head *plans, const struct pmuctl_request *request,
		      struct pmuctl_refusal *refusal)
{
	struct pmuctl_pmu *pmu;

	lockdep_assert_held(&pmuctl_registry_lock);

	pmuctl_for_each_pmu(pmu) {
		int err = make_plan(plans, pmu, request, refusal);

		if (err)
			return err;
	}
	return 0;
}

int pmuctl_plans_claim(struct list_head *plans, bool may_park, struct pmuctl_refusal *refusal)
{
	struct pmuctl_plan *plan;
	int err;

	list_for_each_entry(plan, plans, node) {
		unsigned int nr_faults = pmuctl_trial_nr_faults(plan->pmu);

		err = pmuctl_claim_get(plan->pmu, may_park, refusal);
		if (!err && pmuctl_trial_nr_faults(plan->pmu) > nr_faults) {
			pmuctl_claim_put(plan->pmu);
			err = -EAGAIN;
		}
		if (err)
			goto release;
	}
	return 0;

release:
	refusal->index = plan->events[0].index;
	list_for_each_entry_continue_reverse(plan, plans, node)
		pmuctl_claim_put(plan->pmu);
	return err;
}

void pmuctl_plans_release(struct list_head *plans)
{
	struct pmuctl_plan *plan;

	list_for_each_entry_reverse(plan, plans, node)
		pmuctl_claim_put(plan->pmu);
}

unsigned long pmuctl_plans_hooks(const struct list_head *plans)
{
	const struct pmuctl_plan *plan;
	unsigned long hooks = 0;

	list_for_each_entry(plan, plans, node) {
		for (u32 i = 0; i < plan->nr_events; i++) {
			if (plan->events[i].pmu == &pmuctl_software_pmu)
				hooks |= pmuctl_software_hooks(&plan->events[i].encoding);
		}
	}
	return hooks;
}

void pmuctl_plans_free(struct list_head *plans)
{
	struct pmuctl_plan *plan, *next;

	list_for_each_entry_safe(plan, next, plans, node) {
		list_del(&plan->node);
		kvfree(plan->groups);
		kvfree(plan);
	}
}
