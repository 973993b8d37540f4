// SPDX-License-Identifier: GPL-2.0-only
/* Matches events to counters, by augmenting paths: a fit is found if any is. */
#include <kunit/visibility.h>
#include <linux/bitops.h>
#include <linux/export.h>

#include "count/assign.h"
#include "pmu/bank.h"

/* Each level of the recursion takes a counter from untried, which bounds it. */
static bool seat(struct pmuctl_assignment *assignment,
		 const struct pmuctl_planned *events, u16 event, u64 *untried)
{
	u64 candidates = events[event].encoding.counters & *untried;
	u64 vacant = candidates & ~assignment->slots;
	unsigned int slot;

	if (vacant) {
		/* Fixed counters have high numbers, and suit nothing else. */
		slot = fls64(vacant) - 1;
		assignment->slots |= BIT_ULL(slot);
		assignment->event[slot] = event;
		return true;
	}

	*untried &= ~candidates;
	while (candidates) {
		slot = pmuctl_take_slot(&candidates);
		if (seat(assignment, events, assignment->event[slot], untried)) {
			assignment->event[slot] = event;
			return true;
		}
	}
	return false;
}

static bool is_paired(const struct pmuctl_planned *event)
{
	return event->encoding.flags & PMUCTL_ENCODING_PAIRED;
}

/* The paired events go to firsts, and the others to what those leave free. */
static bool seat_all(struct pmuctl_assignment *assignment,
		     const struct pmuctl_planned *events, u32 nr_events, u64 free, u64 firsts)
{
	assignment->slots = 0;
	assignment->seconds = firsts << 1;
	for (u32 i = 0; i < nr_events; i++) {
		u64 untried = is_paired(&events[i]) ? firsts : free;

		if (events[i].encoding.counters &&
		    !seat(assignment, events, i, &untried))
			return false;
	}
	return true;
}

/* Tries each way to set nr_pairs more pairs aside, beginning at candidates. */
static bool seat_around_pairs(struct pmuctl_assignment *assignment,
			      const struct pmuctl_planned *events, u32 nr_events, u64 free,
			      u64 firsts, u64 candidates, u32 nr_pairs)
{
	if (!nr_pairs)
		return seat_all(assignment, events, nr_events, free, firsts);

	for (candidates &= free & (free >> 1); candidates;) {
		u64 first = BIT_ULL(pmuctl_take_slot(&candidates));

		if (seat_around_pairs(assignment, events, nr_events, free & ~(3 * first),
				      firsts | first, candidates, nr_pairs - 1))
			return true;
	}
	return false;
}

bool pmuctl_assign(struct pmuctl_assignment *assignment,
		   const struct pmuctl_planned *events, u32 nr_events, u64 free)
{
	u64 candidates = 0;
	u32 nr_pairs = 0;

	for (u32 i = 0; i < nr_events; i++) {
		if (is_paired(&events[i])) {
			candidates |= events[i].encoding.counters;
			nr_pairs++;
		}
	}
	return seat_around_pairs(assignment, events, nr_events, free, 0, candidates, nr_pairs);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_assign);
