// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "count/site.h"
#include "sample/sampler.h"
#include "schedule/context.h"

static int init_counter(struct pmuctl_counter *counter, const struct pmuctl_planned *event,
			struct pmuctl_bid *bid, struct pmuctl_site *site)
{
	counter->event = event;
	counter->bid = bid;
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
	bid->bank = context->bank;
	bid->counters = &context->counters[group->first];
	bid->counters_end = bid->counters + group->nr_events;
	bid->ticket = index;
	if (group->homes)
		list_add_tail(&bid->in_line, pmuctl_rank_is_pinned(group->rank) ?
					     &context->pinned : &context->flexible);
	for (u32 i = 0; i < group->nr_events && !err; i++)
		err = init_counter(&bid->counters[i], &events[i], bid, site);
	if (!err)
		pmuctl_bid_seat_at_home(bid);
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
	context->counters = pmuctl_site_alloc(site->cpu,
					      plan->nr_events * sizeof(*context->counters) +
					      plan->nr_groups * sizeof(*context->bids));
	if (!context->counters)
		return -ENOMEM;
	context->bids = (void *)&context->counters[plan->nr_events];
	context->bids_end = &context->bids[plan->nr_groups];

	for (u32 i = 0; i < plan->nr_groups && !err; i++)
		err = init_bid(context, i, site);
	return err;
}

void pmuctl_context_destroy(struct pmuctl_context *context)
{
	for (u32 i = 0; context->counters && i < context->plan->nr_events; i++)
		pmuctl_sampler_destroy(context->counters[i].sampler);
	kvfree(context->counters);
}

/* The groups that need no counter do not wait for the others. */
void pmuctl_context_get_in_line(struct pmuctl_context *context, u64 now)
{
	const struct pmuctl_plan *plan = context->plan;

	context->entered_at = now;
	pmuctl_schedule_request(context->bank, plan->best_rank);
	for (u32 i = 0; plan->has_free_groups && i < plan->nr_groups; i++) {
		if (!plan->groups[i].homes)
			pmuctl_bid_start(&context->bids[i], 0, now);
	}
}
