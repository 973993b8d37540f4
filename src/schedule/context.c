// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "count/site.h"
#include "sample/sampler.h"
#include "schedule/context.h"
#include "schedule/schedule.h"

static int init_counter(struct pmuctl_counter *counter, const struct pmuctl_planned *event,
			struct pmuctl_bid *bid, struct pmuctl_site *site)
{
	counter->event = event;
	counter->bid = bid;
	counter->slot = event->home;
	/* One that takes a slot gets that slot's width. */
	counter->mask = GENMASK_ULL((event->pmu->value_width ?: 64) - 1, 0);
	if (!event->request->period)
		return 0;
	counter->sampler = pmuctl_sampler_create(counter, site);
	return counter->sampler ? 0 : -ENOMEM;
}

static int init_bid(struct pmuctl_context *context, u32 index, struct pmuctl_site *site)
{
	const struct pmuctl_group *group = &context->plan->groups[index];
	const struct pmuctl_planned *events = &context->plan->events[group->first];
	struct pmuctl_bid *bid = &context->bids[index];
	int err = 0;

	bid->group = group;
	bid->context = context;
	bid->counters = &context->counters[group->first];
	bid->ticket = index;
	if (group->homes)
		list_add_tail(&bid->in_line, pmuctl_rank_is_pinned(group->rank) ?
					     &context->pinned : &context->flexible);
	for (u32 i = 0; i < group->nr_events && !err; i++)
		err = init_counter(&bid->counters[i], &events[i], bid, site);
	return err;
}

int pmuctl_context_init(struct pmuctl_context *context, const struct pmuctl_plan *plan,
			struct pmuctl_bank *bank, struct pmuctl_site *site)
{
	int err = 0;

	context->plan = plan;
	context->bank = bank;
	context->epoch = 1;
	INIT_LIST_HEAD(&context->pinned);
	INIT_LIST_HEAD(&context->flexible);
	context->counters = pmuctl_site_alloc(site->cpu, plan->nr_events,
					      sizeof(*context->counters));
	context->bids = pmuctl_site_alloc(site->cpu, plan->nr_groups, sizeof(*context->bids));
	if (!context->counters || !context->bids)
		return -ENOMEM;

	for (u32 i = 0; i < plan->nr_groups && !err; i++)
		err = init_bid(context, i, site);
	return err;
}

void pmuctl_context_destroy(struct pmuctl_context *context)
{
	for (u32 i = 0; context->counters && i < context->plan->nr_events; i++)
		pmuctl_sampler_destroy(context->counters[i].sampler);
	kvfree(context->counters);
	kvfree(context->bids);
}

/* The usual case: all its groups can have the counters that were planned for them. */
static bool can_go_home(const struct pmuctl_context *context)
{
	const struct pmuctl_plan *plan = context->plan;
	const struct pmuctl_bank *bank = context->bank;

	return !plan->homes ||
	       (!plan->needs_schedule && !(bank->used & plan->homes) && !bank->waiting &&
		!bank->exclusive && context->evicted_in != READ_ONCE(context->epoch));
}

static void start_at_home(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid)
		counter->slot = counter->event->home;
	pmuctl_bid_start(bid, bid->group->homes, now);
}

void pmuctl_context_enter(struct pmuctl_context *context, u64 now)
{
	const struct pmuctl_plan *plan = context->plan;
	struct pmuctl_bank *bank = context->bank;
	bool goes_home = can_go_home(context);

	if (unlikely(!goes_home)) {
		context->entered_at = now;
		pmuctl_schedule_request(bank, plan->best_rank);
	}
	for (u32 i = 0; (goes_home || plan->has_free_groups) && i < plan->nr_groups; i++) {
		if (goes_home || !plan->groups[i].homes)
			start_at_home(&context->bids[i], now);
	}
	pmuctl_bank_enable(bank, context->slots);
	if (unlikely(bank->pmu->wrap_ms))
		pmuctl_bank_keep_polling(bank);
}

void pmuctl_context_start(struct pmuctl_context *context, u64 now)
{
	list_add_tail(&context->node, &context->bank->contexts[context->plan->owner]);
	if (likely(context->bank->held))
		pmuctl_context_enter(context, now);
}

void pmuctl_context_update(struct pmuctl_context *context, u64 now)
{
	pmuctl_bank_audit(context->bank, context->slots);
	pmuctl_context_visit(context, pmuctl_bid_update, now);
	pmuctl_bank_collect_spoils(context->bank, context->slots);
}

void pmuctl_context_vacate(struct pmuctl_context *context, u64 now)
{
	pmuctl_bank_disable(context->bank, context->slots);
	pmuctl_context_visit(context, pmuctl_bid_stop, now);
	context->entered_at = 0;
}

void pmuctl_context_stop(struct pmuctl_context *context, u64 now)
{
	if (unlikely(context->bank->waiting))
		pmuctl_schedule_request(context->bank, context->plan->best_rank);
	pmuctl_context_vacate(context, now);
	list_del(&context->node);
}
