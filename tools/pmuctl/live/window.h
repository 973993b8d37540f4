/* SPDX-License-Identifier: GPL-2.0-only */
/* The samples of the last few intervals. */
#ifndef PMUCTL_LIVE_WINDOW_H
#define PMUCTL_LIVE_WINDOW_H

#include "analysis/profile.h"

#define WINDOW_MAX 5

struct tally {
	uint64_t duration;	/* ns */
	uint64_t nr_lost;
	uint64_t nr_throttles;
};

struct interval {
	struct event_profile *events;
	struct tally tally;
};

/* Set the first two and zero the rest. Clear it before the profile is freed or changed. */
struct window {
	struct profile *profile;
	size_t length;				/* 1 to WINDOW_MAX */
	struct interval intervals[WINDOW_MAX];	/* oldest first */
	size_t nr;
};

/* Copies the profile's samples, and drops the oldest interval if there is no room. */
void window_add(struct window *window, const struct tally *tally);
/* Its stacks are to free. */
struct event_profile window_sum(const struct window *window, size_t event);
struct tally window_tally(const struct window *window);
void window_clear(struct window *window);

#endif
