/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_BANK_H
#define PMUCTL_BANK_H

#include <linux/llist.h>
#include <linux/ptrace.h>

#include <pmuctl/driver.h>

/* Where an interrupt found the CPU. */
struct pmuctl_place {
	u64 ip;
	bool in_user;
};

static inline struct pmuctl_place pmuctl_place_of(struct pt_regs *regs)
{
	return (struct pmuctl_place){ instruction_pointer(regs), user_mode(regs) };
}

/* One hardware counter. */
struct pmuctl_slot {
	struct pmuctl_counter *counter;	/* NULL for the second of a pair */
	u64 config;			/* last selected */
	u64 config1;
	u64 mask;			/* of its width */
};

/* A PMU's counters on one CPU. Only that CPU touches it, in a section. */
struct pmuctl_bank {
	struct pmuctl_pmu *pmu;
	struct list_head contexts;	/* that are started */
	bool held;
	u32 nr_waiting;			/* groups of those contexts */
	u64 used;			/* slots that are occupied */
	u64 selected;			/* slots whose config is valid */
	atomic64_t spoiled;		/* slots whose counters have yet to hear it */

	/* Overflows that came during a section; see overflow.c. */
	atomic64_t deferred;
	struct pmuctl_place deferred_place;
	struct llist_node deferred_node;

	struct pmuctl_slot slots[PMUCTL_MAX_COUNTERS];
};

/* A PMU with nothing to take is always held, and disturbs no CPU for that. */
static inline bool pmuctl_pmu_needs_claim(const struct pmuctl_pmu *pmu)
{
	return pmu->ops->claim || pmu->ops->claim_cpu || pmuctl_pmu_counters(pmu);
}

/* Takes the lowest counter out of a set that is not empty. */
static inline unsigned int pmuctl_take_slot(u64 *slots)
{
	unsigned int slot = __ffs64(*slots);

	*slots &= *slots - 1;
	return slot;
}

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

#endif
