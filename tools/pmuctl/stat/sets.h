/* SPDX-License-Identifier: GPL-2.0-only */
/* Divides the events into sets that each fit the counters, for --exact. */
#ifndef PMUCTL_STAT_SETS_H
#define PMUCTL_STAT_SETS_H

#include "metrics/metrics.h"

struct sets {
	size_t nr;
	size_t *of;	/* each event */
};

/* Puts all the events in one. */
void sets_init(struct sets *sets, size_t nr_events);
/*
 * config is what the module took for the whole list. The events of a group stay
 * together, and so do those of a metric. metrics may be NULL.
 */
void sets_divide(struct sets *sets, const struct event_list *list, const struct metrics *metrics,
		 const struct pmuctl_config *config);
void sets_free(struct sets *sets);

#endif
