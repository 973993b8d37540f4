// SPDX-License-Identifier: GPL-2.0-only
/*
 * Some hypervisors offer counters, or events, that never count. So at a core
 * PMU's first claim, events that must occur are tried on each of their counters.
 */
#include <linux/delay.h>
#include <linux/export.h>
#include <linux/smp.h>
#include <uapi/linux/perf_event.h>

#include "pmu/trial.h"
#include "schedule/bank.h"
#include "schedule/section.h"
#include "schedule/wrap.h"

#define PATIENCE_US	20

static const u8 sure_events[] = {
	PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
	PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_REF_CPU_CYCLES,
};

struct trial {
	struct pmuctl_pmu *pmu;
	struct pmuctl_encoding encoding;
	u64 moved;
};

static bool counter_moves(struct pmuctl_bank *bank, unsigned int slot,
			  const struct pmuctl_encoding *encoding)
{
	struct pmuctl_pmu *pmu = bank->pmu;
	u64 mask = bank->slots[slot].mask;
	u64 before = pmuctl_wrap_preload(encoding->max_period ?: U64_MAX, mask);
	bool moved = false;

	pmu->ops->select(pmu, slot, encoding);
	bank->values[slot] = before;
	pmu->ops->start(pmu, BIT_ULL(slot), bank->values);
	/* One that is dead may not keep what was written either. */
	before = pmu->ops->read(pmu, slot, encoding);
	for (int i = 0; i < PATIENCE_US && !moved; i++) {
		udelay(1);
		moved = pmuctl_wrap_delta(before, pmu->ops->read(pmu, slot, encoding), mask);
	}
	pmu->ops->stop(pmu, BIT_ULL(slot), bank->values);
	return moved;
}

static void try_here(void *data)
{
	struct trial *trial = data;
	struct pmuctl_bank *bank = this_cpu_ptr(trial->pmu->core.banks);

	guard(pmuctl_section)();
	for (u64 slots = trial->encoding.counters; slots;) {
		unsigned int slot = pmuctl_take_slot(&slots);

		if (counter_moves(bank, slot, &trial->encoding))
			trial->moved |= BIT_ULL(slot);
	}
	atomic64_set(&bank->spoiled, 0);
}

void pmuctl_trial_hold(struct pmuctl_pmu *pmu)
{
	unsigned int cpu = cpumask_first_and(pmu->cpus, cpu_online_mask);
	u64 tried = 0, moved = 0;

	if (pmu->core.tried || !(pmu->flags & PMUCTL_PMU_CORE) || cpu >= nr_cpu_ids)
		return;

	for (unsigned int i = 0; i < ARRAY_SIZE(sure_events); i++) {
		struct pmuctl_event event = { PMUCTL_TYPE_HARDWARE, .config = sure_events[i] };
		struct trial trial = { pmu };

		if (pmu->ops->encode(pmu, &event, PMUCTL_TARGET_CPUS, &trial.encoding) ||
		    !trial.encoding.counters)
			continue;
		smp_call_function_single(cpu, try_here, &trial, true);
		tried |= trial.encoding.counters;
		moved |= trial.moved;
		if (!trial.moved)
			pmu->core.dead_events |= BIT(event.config);
	}

	pmu->core.tried = true;
	if (tried == moved && !pmu->core.dead_events)
		return;
	pmu->core.nr_dead = hweight64(tried & ~moved & ~pmu->core.dead_counters);
	pmuctl_pmu_retire(pmu, moved ? tried & ~moved : U64_MAX);
	pr_notice("%s: counters %#llx and generic events %#x do not count\n", pmu->name,
		  tried & ~moved, pmu->core.dead_events);
}

void pmuctl_pmu_retire(struct pmuctl_pmu *pmu, u64 counters)
{
	pmu->core.dead_counters |= counters & pmuctl_pmu_counters(pmu);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_retire);

/* By its encoding, since it has raw and cache names too. */
static bool is_dead_event(const struct pmuctl_pmu *pmu, const struct pmuctl_event *event,
			  u64 config)
{
	for (u64 events = pmu->core.dead_events; events;) {
		struct pmuctl_event dead = {
			.type = PMUCTL_TYPE_HARDWARE,
			.config = pmuctl_take_slot(&events),
			.flags = event->flags,
		};
		struct pmuctl_encoding encoding = {};

		if (!pmu->ops->encode(pmu, &dead, PMUCTL_TARGET_CPUS, &encoding) &&
		    encoding.config == config)
			return true;
	}
	return false;
}

enum pmuctl_reason pmuctl_trial_apply(const struct pmuctl_pmu *pmu,
				      const struct pmuctl_event *event,
				      struct pmuctl_encoding *encoding)
{
	u64 dead = pmu->core.dead_counters;

	if (!encoding->counters)
		return PMUCTL_REASON_NONE;
	encoding->counters &= ~(encoding->flags & PMUCTL_ENCODING_PAIRED ? dead | dead >> 1 : dead);
	if (!encoding->counters || is_dead_event(pmu, event, encoding->config))
		return PMUCTL_REASON_NO_EVENT;
	return PMUCTL_REASON_NONE;
}
