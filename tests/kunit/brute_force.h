/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides whether events fit by trying every way. */
#ifndef PMUCTL_KUNIT_BRUTE_FORCE_H
#define PMUCTL_KUNIT_BRUTE_FORCE_H

#include "schedule/assign.h"

static u64 slots_needed(const struct pmuctl_seat *seat, u64 slot)
{
	return seat->paired ? 3 * slot : slot;
}

static bool brute_force_fits(const struct pmuctl_seat *seats, u32 nr, u64 free)
{
	if (!nr)
		return true;
	for (u64 slot = 1; slot <= free; slot <<= 1) {
		u64 needed = slots_needed(seats, slot);

		if (seats->counters & slot && (free & needed) == needed &&
		    brute_force_fits(seats + 1, nr - 1, free & ~needed))
			return true;
	}
	return false;
}

#endif
