/* SPDX-License-Identifier: MIT */
/*
 * One thread's regions. Its meter is in a lap only while the thread is in some region
 * and outside the library, so the bookkeeping of one region is not counted in another.
 */
#ifndef LIBPMUCTL_REGIONS_BOOK_H
#define LIBPMUCTL_REGIONS_BOOK_H

#include <stdatomic.h>

#include "meter.h"

struct pmuctl_tally {
	char *name;
	uint64_t calls;
	uint64_t depth;
	struct pmuctl_tally_event {
		struct pmuctl_value at_begin;	/* the book's total then */
		struct pmuctl_value sum;	/* of the calls that have ended */
	} events[];
};

struct pmuctl_book {
	struct pmuctl_book *next;
	uint64_t number;	/* in the order of their first calls */
	pid_t tid;
	char name[16];
	uint32_t nr_events;
	bool is_blind;		/* it never had a meter */
	bool is_direct;
	struct pmuctl_meter *meter;	/* NULL once the thread has gone */

	/* The thread takes the lock to change what follows, and others to read it. */
	atomic_bool is_locked;
	bool is_in_lap;
	size_t nr_open;
	struct pmuctl_tally **tallies;	/* by name */
	size_t nr_tallies;
	struct pmuctl_value total[];	/* of its laps */
};

/* For the calling thread. It takes over meter, which may be NULL. */
struct pmuctl_book *pmuctl_book_new(struct pmuctl_meter *meter, uint32_t nr_events);
/* For its thread, while no other can look: closes the meter, and keeps the tallies. */
void pmuctl_book_retire(struct pmuctl_book *book);
void pmuctl_book_free(struct pmuctl_book *book);

void pmuctl_book_lock(struct pmuctl_book *book);

/* This falls inside regions, where a mutex would cost dozens of instructions. */
static inline void pmuctl_book_unlock(struct pmuctl_book *book)
{
	atomic_store_explicit(&book->is_locked, false, memory_order_release);
}

/* Enters the lap that has just ended, if there was one. */
void pmuctl_book_settle(struct pmuctl_book *book);
int pmuctl_book_begin(struct pmuctl_book *book, const char *name);
int pmuctl_book_end(struct pmuctl_book *book, const char *name);

/* The total up to this moment; and a tally's values by it, with any open call. */
void pmuctl_book_peek(const struct pmuctl_book *book, struct pmuctl_value *total);
void pmuctl_book_values(const struct pmuctl_book *book, const struct pmuctl_tally *tally,
			const struct pmuctl_value *total, struct pmuctl_value *values);

#endif
