/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a window filled from the rings, in bounded memory. */
#ifndef PMUCTL_LIVE_FEED_H
#define PMUCTL_LIVE_FEED_H

#include "live/order.h"
#include "live/window.h"
#include "profile/capture.h"

struct feed {
	/* The command line fills these in, and the window's length. */
	struct capture capture;
	struct profile_options options;
	struct window window;

	char *target;			/* for a heading */
	struct recorded_events events;
	struct order order;
	struct profile *profile;	/* the window's, unless it has just been renewed */
	bool is_paused;
	uint64_t interval_began;
	uint64_t lost_samples, lost_sideband;	/* as of then */
	bool names_are_doubtful;
	size_t usual_memory;		/* or 0, until the window is full */
};

/* Starts sampling. A refusal ends the program. */
void feed_open(struct feed *feed);
void feed_drain(struct feed *feed);
/* Moves the samples since the last call to the window. The window's old frames may go. */
void feed_end_interval(struct feed *feed);
/* While it is paused the window stays as it is, and records are dropped. */
void feed_pause(struct feed *feed, bool pause);
/* Empties the window, and forgets all names. */
void feed_zero(struct feed *feed);
void feed_close(struct feed *feed);

#endif
