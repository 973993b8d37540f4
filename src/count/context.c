// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives a bank's counters to groups: first come, first served. A group that
 * does not fit waits until another context stops, and its values say so.
 */
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include "count/assign.h"
#include "count/context.h"
#include "count/section.h"
#include "count/site.h"
#include "sample/sampler.h"

int pmuctl_context_init(struct pmuctl_context *context,
			const struct pmuctl_plan *plan, struct pmuctl_site *site)
{
	context->plan = plan;
	context->bank = per_cpu_ptr(plan->pmu->core.banks, site->cpu);
	context->counters = pmuctl_site_alloc(site->cpu, plan->nr_events,
					      sizeof(*context->counters));
	context->waits = pmuctl_site_alloc(site->cpu, plan->nr_groups,
					   sizeof(*context->waits));
	if (!context->counters || !context->waits)
		return -ENOMEM;

	for (u32 i = 0; i < plan->nr_events; i++) {
		struct pmuctl_counter *counter = &context->counters[i];

		counter->event = &plan->events[i];
		if (!counter->event->request->period)
			continue;
		counter->sampler = pmuctl_sampler_create(counter, site);
		if (!counter->sampler)
			return -ENOMEM;
	}
	return 0;
}

void pmuctl_context_destroy(struct pmuctl_context *context)
{
	for (u32 i = 0; context->counters && i < context->plan->nr_events; i++)
		pmuctl_sampler_destroy(context->counters[i].sampler);
	kvfree(context->counters);
	kvfree(context->waits);
}

/* Someone has taken one of the group's homes. */
static noinline bool find_other_slots(struct pmuctl_context *context,
				      const struct pmuctl_group *group, u64 *slots)
{
	struct pmuctl_counter *counters = &context->counters[group->first];
	const struct pmuctl_bank *bank = context->bank;
	u64 free = pmuctl_pmu_counters(bank->pmu) & ~bank->used;
	struct pmuctl_assignment assignment;

	if (!pmuctl_assign(&assignment, counters->event, group->nr_events, free))
		return false;

	*slots = assignment.slots | assignment.seconds;
	while (assignment.slots) {
		unsigned int slot = pmuctl_take_slot(&assignment.slots);

		counters[assignment.event[slot]].slot = slot;
	}
	return true;
}

static bool start_group(struct pmuctl_context *context,
			const struct pmuctl_group *group)
{
	struct pmuctl_counter *counters = &context->counters[group->first];
	struct pmuctl_bank *bank = context->bank;
	bool at_home = !(bank->used & group->homes);
	u64 slots = group->homes;

	if (unlikely(!bank->held))
		return false;
	if (!at_home && !find_other_slots(context, group, &slots))
		return false;

	bank->used |= slots;
	context->slots |= slots;
	for (u32 i = 0; i < group->nr_events; i++) {
		if (at_home)
			counters[i].slot = counters[i].event->home;
		pmuctl_counter_start(&counters[i], bank);
	}
	return true;
}

static void stop_group(struct pmuctl_context *context,
		       const struct pmuctl_group *group)
{
	for (u32 i = 0; i < group->nr_events; i++)
		pmuctl_counter_stop(&context->counters[group->first + i]);
}

static void enable_slots(struct pmuctl_bank *bank, u64 slots)
{
	if (slots)
		bank->pmu->ops->enable(bank->pmu, slots);
}

static void disable_slots(struct pmuctl_bank *bank, u64 slots)
{
	if (slots)
		bank->pmu->ops->disable(bank->pmu, slots);
}

static void audit_slots(struct pmuctl_bank *bank, u64 slots)
{
	if (slots && bank->pmu->ops->audit)
		bank->pmu->ops->audit(bank->pmu, slots);
}

/* After the counters have been read, and before the slots change hands. */
static void collect_spoils(struct pmuctl_bank *bank, u64 slots)
{
	slots &= atomic64_read(&bank->spoiled);
	if (likely(!slots))
		return;

	atomic64_andnot(slots, &bank->spoiled);
	bank->selected &= ~slots;
	while (slots) {
		struct pmuctl_slot *slot = &bank->slots[pmuctl_take_slot(&slots)];

		(slot->counter ?: slot[-1].counter)->nr_spoils++;
	}
}

void pmuctl_pmu_spoil(struct pmuctl_pmu *pmu, u64 counters)
{
	atomic64_or(counters, &this_cpu_ptr(pmu->core.banks)->spoiled);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_spoil);

static void begin_wait(struct pmuctl_context *context, u32 group, u64 now)
{
	context->waits[group].waiting = true;
	context->waits[group].since = now;
	context->bank->nr_waiting++;
}

static void update_wait(struct pmuctl_wait *wait, u64 now)
{
	wait->total += now - wait->since;
	wait->since = now;
}

static void end_wait(struct pmuctl_context *context, u32 group, u64 now)
{
	update_wait(&context->waits[group], now);
	context->waits[group].waiting = false;
	context->bank->nr_waiting--;
}

static void admit_waiting(struct pmuctl_bank *bank, u64 now)
{
	struct pmuctl_context *context;
	u64 used_before = bank->used;

	list_for_each_entry(context, &bank->contexts, node) {
		const struct pmuctl_plan *plan = context->plan;

		for (u32 i = 0; i < plan->nr_groups; i++) {
			if (context->waits[i].waiting &&
			    start_group(context, &plan->groups[i]))
				end_wait(context, i, now);
		}
	}
	enable_slots(bank, bank->used & ~used_before);
}

void pmuctl_context_start(struct pmuctl_context *context, u64 now)
{
	const struct pmuctl_plan *plan = context->plan;

	list_add_tail(&context->node, &context->bank->contexts);
	for (u32 i = 0; i < plan->nr_groups; i++) {
		if (!start_group(context, &plan->groups[i]))
			begin_wait(context, i, now);
	}
	enable_slots(context->bank, context->slots);
}

void pmuctl_context_update(struct pmuctl_context *context, u64 now)
{
	const struct pmuctl_plan *plan = context->plan;

	audit_slots(context->bank, context->slots);
	for (u32 i = 0; i < plan->nr_groups; i++) {
		const struct pmuctl_group *group = &plan->groups[i];

		if (context->waits[i].waiting) {
			update_wait(&context->waits[i], now);
			continue;
		}
		for (u32 j = 0; j < group->nr_events; j++)
			pmuctl_counter_update(&context->counters[group->first + j]);
	}
	collect_spoils(context->bank, context->slots);
}

/* Stops the groups that are not waiting. */
static void vacate_slots(struct pmuctl_context *context)
{
	const struct pmuctl_plan *plan = context->plan;
	struct pmuctl_bank *bank = context->bank;

	audit_slots(bank, context->slots);
	disable_slots(bank, context->slots);
	for (u32 i = 0; i < plan->nr_groups; i++) {
		if (!context->waits[i].waiting)
			stop_group(context, &plan->groups[i]);
	}
	collect_spoils(bank, context->slots);
	bank->used &= ~context->slots;
	context->slots = 0;
}

void pmuctl_context_stop(struct pmuctl_context *context, u64 now)
{
	bool frees_slots = context->slots;

	vacate_slots(context);
	list_del(&context->node);
	if (likely(!context->bank->nr_waiting))
		return;

	for (u32 i = 0; i < context->plan->nr_groups; i++) {
		if (context->waits[i].waiting)
			end_wait(context, i, now);
	}
	if (frees_slots)
		admit_waiting(context->bank, now);
}

void pmuctl_bank_open(struct pmuctl_bank *bank)
{
	bank->held = true;
	bank->selected = 0;
	atomic64_set(&bank->spoiled, 0);
	admit_waiting(bank, local_clock());
}

/* Contexts remain only if a followed task is on a CPU that goes offline. */
void pmuctl_bank_close(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;
	u64 now = local_clock();

	list_for_each_entry(context, &bank->contexts, node) {
		vacate_slots(context);
		for (u32 i = 0; i < context->plan->nr_groups; i++) {
			if (!context->waits[i].waiting)
				begin_wait(context, i, now);
		}
	}
	bank->held = false;
}

/* The groups do not wait meanwhile: a CPU that is off has nothing to count. */
void pmuctl_pmu_suspend(struct pmuctl_pmu *pmu)
{
	struct pmuctl_bank *bank = this_cpu_ptr(pmu->core.banks);
	struct pmuctl_counter *counter;

	guard(pmuctl_section)();
	audit_slots(bank, bank->used);
	disable_slots(bank, bank->used);
	pmuctl_for_each_counter(counter, bank, bank->used)
		pmuctl_counter_update(counter);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_suspend);

void pmuctl_pmu_resume(struct pmuctl_pmu *pmu)
{
	struct pmuctl_bank *bank = this_cpu_ptr(pmu->core.banks);
	struct pmuctl_counter *counter;

	guard(pmuctl_section)();
	bank->selected = 0;
	pmuctl_for_each_counter(counter, bank, bank->used)
		pmuctl_counter_start(counter, bank);
	enable_slots(bank, bank->used);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_resume);
