/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of hardware counters. Neither function takes an empty one. */
#ifndef PMUCTL_SLOTS_H
#define PMUCTL_SLOTS_H

#include <linux/bitops.h>

/* Takes the lowest one out. */
static inline unsigned int pmuctl_take_slot(u64 *slots)
{
	unsigned int slot = __ffs64(*slots);

	*slots &= *slots - 1;
	return slot;
}

/* The one that others want least: fixed counters are high, and constrained events need low ones. */
static inline unsigned int pmuctl_best_slot(u64 slots)
{
	return fls64(slots) - 1;
}

#endif
