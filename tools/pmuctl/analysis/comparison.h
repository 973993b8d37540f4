/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two profiles of one event. */
#ifndef PMUCTL_ANALYSIS_COMPARISON_H
#define PMUCTL_ANALYSIS_COMPARISON_H

#include "analysis/table.h"

enum side { BEFORE, AFTER, NR_SIDES };

struct change {
	uint64_t weights[NR_SIDES];
	uint64_t nr_samples[NR_SIDES];
	char names[];	/* one for each key, each ending in a zero */
};

struct comparison {
	const struct event_profile *events[NR_SIDES];
	struct keys keys;
	struct change **changes;	/* the largest first, up or down */
	size_t nr;
	struct pool pool;
};

/* Whether their weights are in the same unit. */
bool comparison_is_fair(const struct perf_event_attr *before, const struct perf_event_attr *after);
void comparison_make(struct comparison *comparison, const struct event_profile *before,
		     const struct event_profile *after, const struct keys *keys, bool children);
void comparison_free(struct comparison *comparison);

/* How far the weights are apart. */
uint64_t change_size(const struct change *change);
/* Whether sampling alone would often give a difference as large. */
bool change_is_noise(const struct change *change);

#endif
