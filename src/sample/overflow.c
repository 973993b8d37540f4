// SPDX-License-Identifier: GPL-2.0-only
/*
 * The way from a driver's interrupt to a sample. An interrupt is only a hint:
 * it may be late, or meant for the counter's previous user. The count decides.
 */
#include <linux/export.h>
#include <linux/ktime.h>

#include "sample/take.h"
#include "schedule/section.h"

DEFINE_PER_CPU(struct pmuctl_section, pmuctl_section);

/* It has a slot, so its driver is the bank's, which is nearer to hand. */
static void serve_counter(struct pmuctl_bank *bank, struct pmuctl_counter *counter,
			  const struct pmuctl_place *place, bool frozen)
{
	struct pmuctl_sampler *sampler = counter->sampler;

	bank->statistics.calls += 2;
	pmuctl_counter_advance(counter, bank->pmu->ops->read(bank->pmu, counter->slot,
							     &counter->event->encoding));
	if (sampler && pmuctl_sampler_is_due(sampler, counter->count))
		pmuctl_sampler_take(sampler, place, ktime_get_mono_fast_ns());
	if (!frozen)
		pmuctl_counter_update(counter);
	counter->raw = pmuctl_next_preload(counter);
	bank->pmu->ops->write(bank->pmu, counter->slot, counter->raw);
}

static void serve(struct pmuctl_bank *bank, u64 slots, const struct pmuctl_place *place,
		  bool frozen)
{
	slots &= bank->used;
	if (unlikely(!slots))
		pmuctl_report_stray();
	while (slots) {
		struct pmuctl_counter *counter = bank->slots[pmuctl_take_slot(&slots)].counter;

		if (likely(counter))
			serve_counter(bank, counter, place, frozen);
	}
}

static noinline void defer(struct pmuctl_bank *bank, u64 slots, const struct pmuctl_place *place)
{
	if (!slots || atomic64_fetch_or(slots, &bank->deferred))
		return;
	bank->deferred_place = (struct pmuctl_place){ place->ip, place->in_user };
	llist_add(&bank->deferred_node, this_cpu_ptr(&pmuctl_section.deferred));
}

/* The throttle ends the loop, should each sample bring on the next. */
noinline void pmuctl_overflow_catch_up(void)
{
	struct pmuctl_section *section = this_cpu_ptr(&pmuctl_section);
	struct llist_head *deferred = &section->deferred;
	struct pmuctl_bank *bank, *next;

	do {
		pmuctl_section_mark(section, true);
		llist_for_each_entry_safe(bank, next, llist_del_all(deferred), deferred_node) {
			struct pmuctl_place place = bank->deferred_place;

			serve(bank, atomic64_xchg(&bank->deferred, 0), &place, false);
		}
		pmuctl_section_conclude(section);
	} while (!llist_empty(deferred));
}

__flatten void pmuctl_pmu_overflow(struct pmuctl_pmu *pmu, u64 counters, struct pt_regs *regs)
{
	struct pmuctl_bank *bank = this_cpu_ptr(pmu->core.banks);
	struct pmuctl_place place = pmuctl_place_of(regs);
	struct pmuctl_section *section;

	bank->statistics.overflows++;
	if (unlikely(__this_cpu_read(pmuctl_section.entered))) {
		defer(bank, counters, &place);
		return;
	}
	section = pmuctl_section_enter();
	serve(bank, counters, &place, true);
	pmuctl_section_leave(section);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_overflow);
