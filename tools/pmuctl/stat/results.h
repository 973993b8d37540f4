/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes stat's counts to where the options want them. */
#ifndef PMUCTL_STAT_RESULTS_H
#define PMUCTL_STAT_RESULTS_H

#include "stat/options.h"
#include "stat/spread.h"

struct results {
	struct stat_options *options;
	const struct session *session;
	const struct metrics *metrics;
	struct plot *plot;
	uint64_t plotted;	/* up to this time */
	FILE *batch;		/* what is yet to be written */
	char *text;
	size_t size;
	uint64_t nr_intervals;
};

/* A file that cannot be written ends the program. */
void results_open(struct results *results, struct stat_options *options,
		  const struct session *session, const struct metrics *metrics);
void results_add_interval(struct results *results, struct counts *counts);
/* elapsed has each run's time, in ns. */
void results_add_total(struct results *results, struct counts *counts,
		       const struct spread *elapsed);
void results_flush(struct results *results);
/* Tells the caveats too. Returns false if anything was not written. */
bool results_close(struct results *results, const struct words *caveats);

#endif
