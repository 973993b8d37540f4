/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes stat's runs: one for each repeat and each set of events. */
#ifndef PMUCTL_STAT_RUNS_H
#define PMUCTL_STAT_RUNS_H

#include "stat/results.h"
#include "stat/sets.h"
#include "stat/tally.h"

struct runs {
	/* The caller fills these in. */
	struct session *session;	/* it is configured with all the events */
	const struct pmuctl_config *config;
	const struct sets *sets;
	struct results *results;
	struct tally *tally;

	struct spread elapsed;		/* of the runs that are in the tally */
	uint64_t *elapsed_by_set;
	uint64_t nr_begun;
	uint64_t nr_failed;
	int status;			/* the command's first that was not 0 */
};

/* Leaves the mean in the tally, and the monitor closed. */
void runs_make(struct runs *runs);
void runs_free(struct runs *runs);

#endif
