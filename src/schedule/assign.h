/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ASSIGN_H
#define PMUCTL_ASSIGN_H

#include <pmuctl/driver.h>

/* An event's need for a hardware counter. */
struct pmuctl_seat {
	u64 counters;
	bool paired;
	u8 slot;		/* in: the one that it would like; out: the one that it gets */
};

static inline struct pmuctl_seat pmuctl_seat_for(const struct pmuctl_encoding *encoding, u8 slot)
{
	return (struct pmuctl_seat){
		encoding->counters, encoding->flags & PMUCTL_ENCODING_PAIRED, slot
	};
}

static inline u64 pmuctl_seat_slots(const struct pmuctl_seat *seat)
{
	return (seat->paired ? 3ULL : 1ULL) << seat->slot;
}

/*
 * Takes slots out of free for up to PMUCTL_MAX_COUNTERS seats, or changes nothing.
 * A seat loses the slot that it would like only to make room for a later one.
 */
bool pmuctl_assign(struct pmuctl_seat *seats, u32 nr_seats, u64 *free);

#endif
