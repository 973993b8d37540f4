/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A bank is a PMU's counters on one CPU, or in one domain. It is touched only
 * in a section: on that CPU, or under its lock on any CPU of that domain.
 */
#ifndef PMUCTL_BANK_H
#define PMUCTL_BANK_H

#include <linux/hrtimer.h>
#include <linux/llist.h>
#include <linux/sched/clock.h>

#include "pmu/registry.h"
#include "pmu/statistics.h"
#include "sample/place.h"
#include "schedule/lineup.h"
#include "schedule/section.h"
#include "schedule/slots.h"

#define PMUCTL_TIMER_MODE	HRTIMER_MODE_REL_PINNED_HARD

/* One hardware counter. */
struct pmuctl_slot {
	struct pmuctl_counter *counter;	/* NULL for the second of a pair */
	u64 config;			/* last selected */
	u64 config1;
	u64 mask;			/* of its width */
};

struct pmuctl_bank {
	struct pmuctl_pmu *pmu;
	struct list_head contexts[PMUCTL_NR_OWNERS];	/* that are started */
	bool held;
	bool exclusive;			/* a group runs that wants to be alone */
	u8 waiting;			/* a bit for each rank in which a group does */
	u8 nr_suspends;
	u64 used;			/* slots that are occupied */
	u64 selected;			/* slots whose config is valid */
	atomic64_t spoiled;		/* slots whose counters have yet to hear it */
	struct pmuctl_pmu_statistics statistics;

	/* A change that is dealt with at the section's end; see schedule.c. */
	enum pmuctl_rank unsettled_from;
	struct pmuctl_bank *next_unsettled;

	/* Overflows that came during a section; see overflow.c. */
	atomic64_t deferred;
	struct pmuctl_place deferred_place;
	struct llist_node deferred_node;

	struct pmuctl_slot slots[PMUCTL_MAX_COUNTERS];
	u64 values[PMUCTL_MAX_COUNTERS];	/* on their way to or from the driver */

	u64 last_ticket;
	u64 settled_at;			/* the end of the last reschedule, if a group waits */
	u64 rotated_at;			/* the start of a rotation that is under way, or 0 */
	u64 rested_at;			/* no other comes before this */
	struct hrtimer rotation;
	struct hrtimer poll;
	struct pmuctl_lineup lineup;	/* scratch space */

	/* With a wider scope, a CPU's own bank has only statistics, and leads to its domain. */
	struct pmuctl_domain *domain;
	raw_spinlock_t lock;
	bool clock_runs;
	u64 clock_base;			/* its reading, or its lag while it runs */
};

/* A PMU with nothing to take or to look after is always held, and disturbs no CPU for that. */
static inline bool pmuctl_pmu_needs_claim(const struct pmuctl_pmu *pmu)
{
	return pmu->ops->claim || pmu->ops->claim_cpu || pmu->ops->reset || pmu->wrap_ms ||
	       pmuctl_pmu_counters(pmu) || pmuctl_pmu_has_domains(pmu);
}

/* A domain's clock is the same on all its CPUs, and stands while nothing can count. */
static inline u64 pmuctl_bank_clock(const struct pmuctl_bank *bank)
{
	if (!pmuctl_pmu_has_domains(bank->pmu))
		return local_clock();
	return bank->clock_runs ? ktime_get_boottime_ns() - bank->clock_base : bank->clock_base;
}

static inline void pmuctl_bank_lock(struct pmuctl_bank *bank)
{
	raw_spin_lock(&bank->lock);
}

static inline void pmuctl_bank_unlock(struct pmuctl_bank *bank)
{
	pmuctl_schedule_settle();
	raw_spin_unlock(&bank->lock);
}

static inline bool pmuctl_bank_has_contexts(const struct pmuctl_bank *bank)
{
	return !list_empty(&bank->contexts[PMUCTL_OWNER_CPU]) ||
	       !list_empty(&bank->contexts[PMUCTL_OWNER_TASK]);
}

#define pmuctl_for_each_context(context, bank) \
	for (int owner = 0; owner < PMUCTL_NR_OWNERS; owner++) \
		list_for_each_entry(context, &(bank)->contexts[owner], node)

static inline struct pmuctl_counter *pmuctl_take_counter(struct pmuctl_bank *bank, u64 *slots)
{
	struct pmuctl_counter *counter = NULL;

	while (*slots && !counter)
		counter = bank->slots[pmuctl_take_slot(slots)].counter;
	return counter;
}

/* The slots must be in use. */
#define pmuctl_for_each_counter(counter, bank, slots) \
	for (u64 left = (slots); ((counter) = pmuctl_take_counter(bank, &left));)

/* For one call to an operation on registers, which this counts. */
static inline const struct pmuctl_pmu_ops *pmuctl_driver(const struct pmuctl_pmu *pmu)
{
	pmuctl_pmu_count(pmu, calls);
	return pmu->ops;
}

/* The first takes the slots' values from the bank, and the other two leave them there. */
static inline void pmuctl_bank_start(struct pmuctl_bank *bank, u64 slots)
{
	if (slots)
		pmuctl_driver(bank->pmu)->start(bank->pmu, slots, bank->values);
}

static inline void pmuctl_bank_stop(struct pmuctl_bank *bank, u64 slots)
{
	if (slots)
		pmuctl_driver(bank->pmu)->stop(bank->pmu, slots, bank->values);
}

void pmuctl_bank_inspect(struct pmuctl_bank *bank, u64 slots);

void pmuctl_bank_blame(struct pmuctl_bank *bank, u64 slots);

/* After the counters have been read, and before the slots change hands. */
static inline void pmuctl_bank_collect_spoils(struct pmuctl_bank *bank, u64 slots)
{
	slots &= atomic64_read(&bank->spoiled);
	if (unlikely(slots))
		pmuctl_bank_blame(bank, slots);
}

/* If the PMU needs that, keeps reading the counters for as long as a context is started. */
void pmuctl_bank_keep_polling(struct pmuctl_bank *bank);

/* The rest is called outside a section. */
void pmuctl_bank_init(struct pmuctl_bank *bank, struct pmuctl_pmu *pmu);
/* The driver has claimed the counters, or is about to release them. */
void pmuctl_bank_open(struct pmuctl_bank *bank);
void pmuctl_bank_close(struct pmuctl_bank *bank);
/* Starts the bank's timers anew on this CPU. */
void pmuctl_bank_adopt(struct pmuctl_bank *bank);
/* These bracket a time in which the registers may be lost. They nest. */
void pmuctl_bank_suspend(struct pmuctl_bank *bank);
void pmuctl_bank_resume(struct pmuctl_bank *bank);

#endif
