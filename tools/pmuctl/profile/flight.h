/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flight recorder's memory: the latest records, and the history that the
 * side-band of all older ones comes to.
 */
#ifndef PMUCTL_PROFILE_FLIGHT_H
#define PMUCTL_PROFILE_FLIGHT_H

#include "profile/history.h"

struct flight {
	struct sink sink;
	char *bytes;		/* a ring; no record wraps, as there is room past its end */
	size_t size;
	uint64_t head, tail;

	/* Side-band that has left the ring, but that an older record may yet follow. */
	struct waiting *waiting;
	size_t nr_waiting;
	uint64_t newest_dropped;
	uint64_t newest_of_pass;	/* that, when the last whole pass had been dropped */
	uint64_t horizon;		/* the history has all up to this time */
	struct history history;
	struct sink history_sink;	/* for what was there before the start */
};

/* size is in bytes. */
void flight_init(struct flight *flight, size_t size);
/* Call it after each pass over the rings that gave the sink something. */
void flight_end_pass(struct flight *flight);
/* Gives the samples of a stretch of time up to now, and their side-band. Returns how many. */
uint64_t flight_tell(const struct flight *flight, const struct sink *sink);
void flight_free(struct flight *flight);

#endif
