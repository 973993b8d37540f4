// SPDX-License-Identifier: GPL-2.0-only
#include "schedule/context.h"

void pmuctl_bid_start(struct pmuctl_bid *bid, u64 slots, u64 now)
{
	struct pmuctl_context *context = bid->context;
	struct pmuctl_bank *bank = context->bank;
	struct pmuctl_counter *counter;

	bid->running = true;
	bid->updated_at = now;
	bid->slots = slots;
	context->slots |= slots;
	bank->used |= slots;
	bank->exclusive |= bid->group->exclusive;
	pmuctl_for_each_counter_of(counter, bid)
		pmuctl_counter_start(counter, bank);
}

/* A wrap may have gone unseen. */
static noinline void spoil_narrow_counters(struct pmuctl_bid *bid)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid)
		counter->nr_spoils += counter->mask != U64_MAX;
}

static void update_time(struct pmuctl_bid *bid, u64 now)
{
	u32 wrap_ms = bid->context->bank->pmu->wrap_ms;
	u64 elapsed = now - bid->updated_at;

	if (unlikely(wrap_ms && elapsed > ms_to_ktime(wrap_ms)))
		spoil_narrow_counters(bid);
	bid->time_running += elapsed;
	bid->updated_at = now;
}

void pmuctl_bid_update(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid)
		pmuctl_counter_update(counter);
	update_time(bid, now);
}

/* The registers were lost since its last update. Those of its software events were not. */
void pmuctl_bid_reload(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_bank *bank = bid->context->bank;
	struct pmuctl_counter *counter;

	bid->time_running += now - bid->updated_at;
	bid->updated_at = now;
	pmuctl_for_each_counter_of(counter, bid) {
		if (counter->event->pmu == bank->pmu)
			pmuctl_counter_start(counter, bank);
	}
}

void pmuctl_bid_stop(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_context *context = bid->context;
	struct pmuctl_bank *bank = context->bank;
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid)
		pmuctl_counter_stop(counter);
	update_time(bid, now);
	pmuctl_bank_collect_spoils(bank, bid->slots);
	bank->exclusive &= !bid->group->exclusive;
	bank->used &= ~bid->slots;
	context->slots &= ~bid->slots;
	bid->slots = 0;
	bid->running = false;
}
