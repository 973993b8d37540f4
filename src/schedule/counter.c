// SPDX-License-Identifier: GPL-2.0-only
#include "sample/sampler.h"
#include "schedule/counter.h"

void pmuctl_counter_seat(struct pmuctl_counter *counter, const struct pmuctl_bank *bank,
			 unsigned int slot)
{
	const struct pmuctl_encoding *encoding = &counter->event->encoding;

	counter->slot = slot;
	counter->mask = bank->slots[slot].mask;
	counter->farthest = pmuctl_wrap_preload(encoding->max_period ?: U64_MAX, counter->mask) &
			    ~(u64)encoding->period_mask;
}

void pmuctl_counter_select(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	const struct pmuctl_encoding *encoding = &counter->event->encoding;
	struct pmuctl_slot *slot = &bank->slots[counter->slot];

	slot->config = encoding->config;
	slot->config1 = encoding->config1;
	pmuctl_driver(bank->pmu)->select(bank->pmu, counter->slot, encoding);
}

static void take_slot(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	bool is_paired = counter->event->encoding.flags & PMUCTL_ENCODING_PAIRED;
	struct pmuctl_slot *slot = &bank->slots[counter->slot];
	u64 bit = BIT_ULL(counter->slot);

	if (bank->selected & bit && !is_paired) {
		pmuctl_counter_occupy(counter, bank);
		return;
	}
	if (unlikely(is_paired)) {
		slot[1].counter = NULL;
		bank->selected &= ~(3 * bit);
	} else {
		bank->selected |= bit;
	}
	slot->counter = counter;
	pmuctl_counter_select(counter, bank);
}

void pmuctl_counter_start(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	if (counter->sampler)
		pmuctl_sampler_start(counter->sampler);
	if (pmuctl_counter_runs_freely(counter)) {
		counter->raw = pmuctl_counter_read_raw(counter);
		pmuctl_counter_arm(counter);
		return;
	}
	take_slot(counter, bank);
	counter->raw = pmuctl_next_preload(counter);
	bank->values[counter->slot] = counter->raw;
}

void pmuctl_counter_arm(struct pmuctl_counter *counter)
{
	struct pmuctl_pmu *pmu = counter->event->pmu;

	if (!pmuctl_counter_runs_freely(counter)) {
		counter->raw = pmuctl_next_preload(counter);
		pmuctl_driver(pmu)->write(pmu, counter->slot, counter->raw);
	} else if (counter->sampler) {
		pmuctl_sampler_set_timer(counter->sampler);
	}
}
