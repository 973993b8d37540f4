// SPDX-License-Identifier: GPL-2.0-only
/* Matches events to counters, by augmenting paths: a fit is found if any is. */
#include <kunit/visibility.h>
#include <linux/bitops.h>
#include <linux/export.h>

#include "schedule/assign.h"
#include "schedule/slots.h"

struct matching {
	const struct pmuctl_seat *seats;
	u32 nr_seats;
	u64 taken;
	u8 seat_at[PMUCTL_MAX_COUNTERS];	/* valid for the slots that are taken */
};

/* Each level of the recursion takes a counter from untried, which bounds it. */
static bool match(struct matching *matching, u8 seat, u64 *untried)
{
	u64 candidates = matching->seats[seat].counters & *untried;
	u64 vacant = candidates & ~matching->taken;
	unsigned int slot = matching->seats[seat].slot;

	if (vacant) {
		if (!(vacant & BIT_ULL(slot)))
			slot = pmuctl_best_slot(vacant);
		matching->taken |= BIT_ULL(slot);
		matching->seat_at[slot] = seat;
		return true;
	}

	*untried &= ~candidates;
	while (candidates) {
		slot = pmuctl_take_slot(&candidates);
		if (match(matching, matching->seat_at[slot], untried)) {
			matching->seat_at[slot] = seat;
			return true;
		}
	}
	return false;
}

/* The paired seats go to firsts, and the others to what those leave free. */
static bool match_all(struct matching *matching, u64 free, u64 firsts)
{
	matching->taken = 0;
	for (u32 i = 0; i < matching->nr_seats; i++) {
		u64 untried = matching->seats[i].paired ? firsts : free;

		if (!match(matching, i, &untried))
			return false;
	}
	return true;
}

/* Tries each way to set nr_pairs more pairs aside, beginning at candidates. */
static bool match_around_pairs(struct matching *matching, u64 free, u64 firsts, u64 candidates,
			       u32 nr_pairs)
{
	if (!nr_pairs)
		return match_all(matching, free, firsts);

	for (candidates &= free & (free >> 1); candidates;) {
		u64 first = BIT_ULL(pmuctl_take_slot(&candidates));

		if (match_around_pairs(matching, free & ~(3 * first), firsts | first, candidates,
				       nr_pairs - 1))
			return true;
	}
	return false;
}

bool pmuctl_assign(struct pmuctl_seat *seats, u32 nr_seats, u64 *free)
{
	struct matching matching = { seats, nr_seats };
	u64 candidates = 0;
	u32 nr_pairs = 0;

	for (u32 i = 0; i < nr_seats; i++) {
		if (seats[i].paired) {
			candidates |= seats[i].counters;
			nr_pairs++;
		}
	}
	if (!match_around_pairs(&matching, *free, 0, candidates, nr_pairs))
		return false;

	while (matching.taken) {
		unsigned int slot = pmuctl_take_slot(&matching.taken);
		struct pmuctl_seat *seat = &seats[matching.seat_at[slot]];

		seat->slot = slot;
		*free &= ~pmuctl_seat_slots(seat);
	}
	return true;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_assign);
