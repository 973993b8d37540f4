// SPDX-License-Identifier: GPL-2.0-only
#include "sample/sampler.h"
#include "schedule/bid.h"

void pmuctl_bid_seat_at_home(struct pmuctl_bid *bid)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid) {
		if (!pmuctl_counter_runs_freely(counter))
			pmuctl_counter_seat(counter, bid->bank, counter->event->home);
	}
	bid->has_moved = false;
}

void pmuctl_bid_start_each(struct pmuctl_bid *bid)
{
	struct pmuctl_counter *counter;

	bid->bank->exclusive |= bid->group->exclusive;
	pmuctl_for_each_counter_of(counter, bid)
		pmuctl_counter_start(counter, bid->bank);
}

void pmuctl_bid_update_each(struct pmuctl_bid *bid, u64 elapsed)
{
	const struct pmuctl_bank *bank = bid->bank;
	bool may_have_wrapped = bank->pmu->wrap_ms && elapsed > ms_to_ktime(bank->pmu->wrap_ms);
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid) {
		if (pmuctl_counter_runs_freely(counter))
			pmuctl_counter_update(counter);
		else
			pmuctl_counter_advance(counter, bank->values[counter->slot]);
		if (unlikely(may_have_wrapped))
			counter->nr_spoils += counter->mask != U64_MAX;
	}
}

void pmuctl_bid_stop_samplers(struct pmuctl_bid *bid)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid) {
		if (counter->sampler)
			pmuctl_sampler_stop(counter->sampler);
	}
}

void pmuctl_bid_reload(struct pmuctl_bid *bid, u64 now)
{
	struct pmuctl_counter *counter;

	bid->time_running += now - bid->updated_at;
	bid->updated_at = now;
	pmuctl_for_each_counter_of(counter, bid) {
		if (counter->event->pmu == bid->bank->pmu)
			pmuctl_counter_start(counter, bid->bank);
	}
}
