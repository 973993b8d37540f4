// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "abi/refusal.h"
#include "count/plan.h"
#include "pmu/claim.h"
#include "pmu/registry.h"
#include "pmu/software.h"
#include "pmu/trial.h"
#include "schedule/assign.h"
#include "schedule/bank.h"

/* Only the quota pays: a memory cgroup could stall its caller with the registry locked. */
#define PLAN_GFP	GFP_KERNEL

/* The registry's lock guards it. */
static u64 last_serial;

/* If the PMU has the event's group. */
static bool takes(const struct pmuctl_pmu *pmu, const struct pmuctl_request *request, u32 index)
{
	const struct pmuctl_listed *listed = &request->events[index];

	if (!listed->cpus)
		return false;
	if (listed->request.type == PMUCTL_TYPE_SOFTWARE)
		return !pmuctl_pmu_has_domains(pmu);
	return listed->encoder == pmu ||
	       (listed->has_several && pmuctl_event_is_for(&listed->request, pmu, request->cpus));
}

/*
 * A group goes to the PMUs of its hardware events, or else to the software PMU.
 * Software events cannot follow those of a wider scope, which belong to no CPU.
 * Returns how many of its events that gives this PMU, or an errno.
 */
static int nr_hosted(const struct pmuctl_pmu *pmu,
		     const struct pmuctl_request *request, const struct pmuctl_span *span,
		     struct pmuctl_refusal *refusal)
{
	int software = 0, ours = 0, theirs = 0;
	bool in_domains = false;

	for (u32 i = span->first; i < span->end; i++) {
		if (!request->events[i].cpus)
			continue;
		if (request->events[i].request.type == PMUCTL_TYPE_SOFTWARE)
			software += takes(pmu, request, i);
		else if (takes(pmu, request, i))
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
	return ours ? ours + software : 0;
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

		if (!takes(plan->pmu, request, i))
			continue;
		planned = &plan->events[plan->nr_events++];
		planned->pmu = event->type == PMUCTL_TYPE_SOFTWARE ?
			       &pmuctl_software_pmu : plan->pmu;
		planned->request = event;
		planned->index = i;
		planned->encoding = pmuctl_listed_encoding(&request->events[i], planned->pmu,
							   request->target);
	}
	group->nr_events = plan->nr_events - group->first;
	return group;
}

static bool assign_homes(struct pmuctl_plan *plan, struct pmuctl_group *group, u64 free)
{
	struct pmuctl_planned *events = &plan->events[group->first];
	/* The registry's lock guards it. */
	static struct pmuctl_seat seats[PMUCTL_MAX_COUNTERS];
	u32 nr = 0;

	for (u32 i = 0; i < group->nr_events; i++) {
		u64 counters = events[i].encoding.counters;

		if (!counters)
			continue;
		if (nr == ARRAY_SIZE(seats))
			return false;
		seats[nr++] = pmuctl_seat_for(&events[i].encoding, pmuctl_best_slot(counters));
	}
	if (!pmuctl_assign(seats, nr, &free))
		return false;

	for (u32 i = group->nr_events; i--;) {
		if (!events[i].encoding.counters)
			continue;
		events[i].home = seats[--nr].slot;
		group->homes |= pmuctl_seat_slots(&seats[nr]);
		group->reach |= events[i].encoding.counters;
	}
	return true;
}

static bool is_plain(const struct pmuctl_plan *plan, const struct pmuctl_group *group)
{
	for (u32 i = group->first; i < group->first + group->nr_events; i++) {
		const struct pmuctl_planned *event = &plan->events[i];

		if (!event->encoding.counters || event->encoding.flags & PMUCTL_ENCODING_PAIRED ||
		    event->request->period)
			return false;
	}
	return !group->exclusive && !plan->pmu->wrap_ms;
}

/* Beside the groups before it if there is room, and else on its own. */
static bool place_group(struct pmuctl_plan *plan, struct pmuctl_group *group, u32 flags)
{
	u64 taken = flags & PMUCTL_EVENT_EXCLUSIVE ? 0 : plan->homes;
	u64 all = pmuctl_pmu_counters(plan->pmu);

	if (!assign_homes(plan, group, all & ~taken) && !assign_homes(plan, group, all))
		return false;

	group->nr_slots = hweight64(group->homes);
	group->rank = pmuctl_rank_of(plan->owner, flags & PMUCTL_EVENT_PINNED);
	group->exclusive = group->homes && flags & PMUCTL_EVENT_EXCLUSIVE;
	group->is_plain = is_plain(plan, group);
	if (group->homes)
		plan->best_rank = min(plan->best_rank, group->rank);
	plan->has_free_groups |= !group->homes;
	plan->needs_schedule |= group->exclusive || plan->homes & group->homes;
	plan->homes |= group->homes;
	return true;
}

static int fill_plan(struct pmuctl_plan *plan, const struct pmuctl_request *request,
		     struct pmuctl_refusal *refusal)
{
	plan->owner = request->target == PMUCTL_TARGET_TASKS && !pmuctl_pmu_has_domains(plan->pmu) ?
		      PMUCTL_OWNER_TASK : PMUCTL_OWNER_CPU;
	plan->best_rank = PMUCTL_NR_RANKS;
	plan->turn_ns = request->turn_ns;

	pmuctl_for_each_group(span, request, plan->part->events.first, plan->part->events.end) {
		if (!nr_hosted(plan->pmu, request, &span, refusal))
			continue;
		if (!place_group(plan, add_group(plan, request, &span),
				 request->events[span.first].request.flags)) {
			refusal->index = span.first;
			return pmuctl_refuse(refusal, PMUCTL_REASON_LARGE_GROUP);
		}
	}
	return 0;
}

static int make_plan(struct list_head *plans, struct pmuctl_pmu *pmu, struct pmuctl_part *part,
		     const struct pmuctl_request *request, struct pmuctl_refusal *refusal)
{
	u32 nr_events = 0, nr_groups = 0;
	struct pmuctl_plan *plan;

	pmuctl_for_each_group(span, request, part->events.first, part->events.end) {
		int nr = nr_hosted(pmu, request, &span, refusal);

		if (nr < 0)
			return nr;
		nr_events += nr;
		nr_groups += nr > 0;
	}
	if (!nr_events)
		return 0;

	plan = kvzalloc(struct_size(plan, events, nr_events) + nr_groups * sizeof(*plan->groups),
			PLAN_GFP);
	if (!plan)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	list_add_tail(&plan->node, plans);
	list_add_tail(&plan->in_part, &part->plans);
	plan->serial = ++last_serial;
	plan->part = part;
	plan->pmu = pmu;
	plan->groups = (void *)&plan->events[nr_events];
	return fill_plan(plan, request, refusal);
}

int pmuctl_plans_make(struct list_head *plans, const struct pmuctl_request *request,
		      struct pmuctl_refusal *refusal)
{
	struct pmuctl_part *part;
	struct pmuctl_pmu *pmu;

	lockdep_assert_held(&pmuctl_registry_lock);

	pmuctl_for_each_pmu(pmu) {
		pmuctl_for_each_part(part, request) {
			int err = make_plan(plans, pmu, part, request, refusal);

			if (err)
				return err;
		}
	}
	return 0;
}

/* A monitor claims each PMU once, by the first of its plans. */
static bool makes_claim(const struct pmuctl_plan *plan, const struct list_head *plans)
{
	return list_is_first(&plan->node, plans) || list_prev_entry(plan, node)->pmu != plan->pmu;
}

static int claim(struct pmuctl_pmu *pmu, bool may_park, struct pmuctl_refusal *refusal)
{
	unsigned int nr_faults = pmuctl_trial_nr_faults(pmu);
	int err = pmuctl_claim_get(pmu, may_park, refusal);

	if (err || pmuctl_trial_nr_faults(pmu) == nr_faults)
		return err;
	pmuctl_claim_put(pmu);
	return -EAGAIN;
}

static void release_before(struct list_head *plans, struct list_head *end)
{
	struct pmuctl_plan *plan = list_entry(end, struct pmuctl_plan, node);

	list_for_each_entry_continue_reverse(plan, plans, node) {
		if (makes_claim(plan, plans))
			pmuctl_claim_put(plan->pmu);
	}
}

int pmuctl_plans_claim(struct list_head *plans, bool may_park, struct pmuctl_refusal *refusal)
{
	struct pmuctl_plan *plan;

	list_for_each_entry(plan, plans, node) {
		int err = makes_claim(plan, plans) ? claim(plan->pmu, may_park, refusal) : 0;

		if (err) {
			refusal->index = plan->events[0].index;
			release_before(plans, &plan->node);
			return err;
		}
	}
	return 0;
}

void pmuctl_plans_release(struct list_head *plans)
{
	release_before(plans, plans);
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
		list_del(&plan->in_part);
		kvfree(plan);
	}
}
