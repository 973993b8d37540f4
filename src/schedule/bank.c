// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a bank's counts whole as its hardware comes and goes, sleeps or wraps. */
#include "bounds.h"
#include "compat/compat.h"
#include "pmu/domain.h"
#include "schedule/context.h"
#include "schedule/schedule.h"

/* Polls to a wrap, so that a late one is still in time. */
#define NR_POLLS	4

void pmuctl_pmu_spoil(struct pmuctl_pmu *pmu, u64 counters)
{
	atomic64_or(counters, &pmuctl_bank_of(pmu, smp_processor_id())->spoiled);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_spoil);

void pmuctl_bank_blame(struct pmuctl_bank *bank, u64 slots)
{
	atomic64_andnot(slots, &bank->spoiled);
	bank->selected &= ~slots;
	while (slots) {
		struct pmuctl_slot *slot = &bank->slots[pmuctl_take_slot(&slots)];

		(slot->counter ?: slot[-1].counter)->nr_spoils++;
	}
}

static noinline void read_each(struct pmuctl_bank *bank, u64 slots)
{
	struct pmuctl_counter *counter;

	pmuctl_for_each_counter(counter, bank, slots)
		bank->values[counter->slot] = pmuctl_counter_read_raw(counter);
}

void pmuctl_bank_inspect(struct pmuctl_bank *bank, u64 slots)
{
	if (slots && bank->pmu->ops->inspect)
		pmuctl_driver(bank->pmu)->inspect(bank->pmu, slots, bank->values);
	else if (slots)
		read_each(bank, slots);
}

void pmuctl_bank_keep_polling(struct pmuctl_bank *bank)
{
	if (bank->pmu->wrap_ms && bank->held && !hrtimer_is_queued(&bank->poll))
		hrtimer_start(&bank->poll, ms_to_ktime(bank->pmu->wrap_ms) / NR_POLLS,
			      PMUCTL_TIMER_MODE);
}

/* The timer is not cancelled when a context stops, which may be at every switch. */
static void poll(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;
	u64 now = pmuctl_bank_clock(bank);

	pmuctl_for_each_context(context, bank) {
		pmuctl_context_update(context, now);
		pmuctl_bank_keep_polling(bank);
	}
}

static void act_on(struct pmuctl_bank *bank, void (*act)(struct pmuctl_bank *bank))
{
	guard(pmuctl_section)();
	pmuctl_bank_lock(bank);
	act(bank);
	pmuctl_bank_unlock(bank);
}

static enum hrtimer_restart poll_expired(struct hrtimer *timer)
{
	act_on(container_of(timer, struct pmuctl_bank, poll), poll);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart rotation_expired(struct hrtimer *timer)
{
	act_on(container_of(timer, struct pmuctl_bank, rotation), pmuctl_schedule_rotate);
	return HRTIMER_NORESTART;
}

void pmuctl_bank_adopt(struct pmuctl_bank *bank)
{
	act_on(bank, poll);
	act_on(bank, pmuctl_schedule_rotate);
}

static void run_clock(struct pmuctl_bank *bank, bool runs)
{
	if (!pmuctl_pmu_has_domains(bank->pmu))
		return;
	bank->clock_base = ktime_get_boottime_ns() - bank->clock_base;
	bank->clock_runs = runs;
}

static void open(struct pmuctl_bank *bank)
{
	u64 now = pmuctl_bank_clock(bank);
	struct pmuctl_context *context;

	bank->held = true;
	bank->selected = 0;
	atomic64_set(&bank->spoiled, 0);
	run_clock(bank, true);
	pmuctl_for_each_context(context, bank)
		pmuctl_context_enter(context, now);
}

void pmuctl_bank_open(struct pmuctl_bank *bank)
{
	act_on(bank, open);
}

/* Contexts remain in a domain whose last CPU goes, and for a task on a CPU that does. */
static void close(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;
	u64 now;

	run_clock(bank, false);
	now = pmuctl_bank_clock(bank);
	pmuctl_for_each_context(context, bank)
		pmuctl_context_vacate(context, now);
	bank->held = false;
	bank->waiting = 0;
	/* Their callbacks run on this CPU, or the domain's code has cancelled them. */
	hrtimer_try_to_cancel(&bank->rotation);
	hrtimer_try_to_cancel(&bank->poll);
}

void pmuctl_bank_close(struct pmuctl_bank *bank)
{
	act_on(bank, close);
}

/* The groups do not wait meanwhile: a CPU that is off has nothing to count. */
static void suspend(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;

	if (bank->nr_suspends++)
		return;
	pmuctl_bank_stop(bank, bank->used);
	pmuctl_for_each_context(context, bank)
		pmuctl_context_visit(context, pmuctl_bid_update, pmuctl_bank_clock(bank));
	run_clock(bank, false);
}

void pmuctl_bank_suspend(struct pmuctl_bank *bank)
{
	act_on(bank, suspend);
}

static void resume(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;

	if (--bank->nr_suspends)
		return;
	run_clock(bank, true);
	if (bank->pmu->ops->reset)
		pmuctl_driver(bank->pmu)->reset(bank->pmu);
	bank->selected = 0;
	pmuctl_for_each_context(context, bank)
		pmuctl_context_visit(context, pmuctl_bid_reload, pmuctl_bank_clock(bank));
	pmuctl_bank_start(bank, bank->used);
}

void pmuctl_bank_resume(struct pmuctl_bank *bank)
{
	act_on(bank, resume);
}

void pmuctl_bank_init(struct pmuctl_bank *bank, struct pmuctl_pmu *pmu)
{
	bank->pmu = pmu;
	bank->held = !pmuctl_pmu_needs_claim(pmu);
	bank->unsettled_from = PMUCTL_NR_RANKS;
	/* A new bid's ticket is its place in its plan. */
	bank->last_ticket = PMUCTL_MAX_EVENTS;
	raw_spin_lock_init(&bank->lock);
	hrtimer_setup(&bank->rotation, rotation_expired, CLOCK_MONOTONIC, PMUCTL_TIMER_MODE);
	hrtimer_setup(&bank->poll, poll_expired, CLOCK_MONOTONIC, PMUCTL_TIMER_MODE);
	for (int owner = 0; owner < PMUCTL_NR_OWNERS; owner++)
		INIT_LIST_HEAD(&bank->contexts[owner]);

	for (u64 slots = pmuctl_pmu_counters(pmu); slots;) {
		unsigned int slot = pmuctl_take_slot(&slots);
		u8 width = pmu->fixed & BIT_ULL(slot) ? pmu->fixed_width : pmu->general_width;

		bank->slots[slot].mask = GENMASK_ULL(width - 1, 0);
	}
}
