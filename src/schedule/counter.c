// SPDX-License-Identifier: GPL-2.0-only
#include "sample/sampler.h"
#include "schedule/counter.h"

/* Arranges the next interrupt. What was counted since the last update is lost. */
void pmuctl_counter_arm(struct pmuctl_counter *counter)
{
	const struct pmuctl_encoding *encoding = &counter->event->encoding;
	struct pmuctl_sampler *sampler = counter->sampler;
	struct pmuctl_pmu *pmu = counter->event->pmu;
	u64 distance = encoding->max_period ?: U64_MAX;

	if (pmuctl_counter_runs_freely(counter)) {
		if (sampler)
			pmuctl_sampler_set_timer(sampler);
		return;
	}

	if (sampler)
		distance = min(distance, pmuctl_sampler_distance(sampler));
	counter->raw = pmuctl_wrap_preload(distance, counter->mask) & ~(u64)encoding->period_mask;
	pmuctl_driver(pmu)->write(pmu, counter->slot, counter->raw);
}

static void occupy_slot(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	const struct pmuctl_encoding *encoding = &counter->event->encoding;
	struct pmuctl_slot *slot = &bank->slots[counter->slot];
	u64 bit = BIT_ULL(counter->slot);

	slot->counter = counter;
	counter->mask = slot->mask;
	if (unlikely(encoding->flags & PMUCTL_ENCODING_PAIRED)) {
		slot[1].counter = NULL;
		bank->selected &= ~(3 * bit);
	} else {
		if (bank->selected & bit && slot->config == encoding->config &&
		    slot->config1 == encoding->config1)
			return;
		bank->selected |= bit;
		slot->config = encoding->config;
		slot->config1 = encoding->config1;
	}
	pmuctl_driver(bank->pmu)->select(bank->pmu, counter->slot, encoding);
}

/* The caller has chosen the slot, and enables it afterwards. */
void pmuctl_counter_start(struct pmuctl_counter *counter, struct pmuctl_bank *bank)
{
	if (pmuctl_counter_runs_freely(counter))
		counter->raw = pmuctl_counter_read_raw(counter);
	else
		occupy_slot(counter, bank);
	if (counter->sampler)
		pmuctl_sampler_start(counter->sampler);
	pmuctl_counter_arm(counter);
}

/* The caller has disabled the slot. */
void pmuctl_counter_stop(struct pmuctl_counter *counter)
{
	pmuctl_counter_update(counter);
	if (counter->sampler)
		pmuctl_sampler_stop(counter->sampler);
}
