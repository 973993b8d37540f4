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

bool pmuctl_assign(struct pmuctl_assignment *assignment,
		   const struct pmuctl_planned *events, u32 nr_events, u64 free)
{
	assignment->slots = 0;
	for (u32 i = 0; i < nr_events; i++) {
		u64 untried = free;

		if (events[i].encoding.counters &&
		    !seat(assignment, events, i, &untried))
			return false;
	}
	return true;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_assign);
