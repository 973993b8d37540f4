/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_STAT_OPTIONS_H
#define PMUCTL_STAT_OPTIONS_H

#include "measure/session.h"
#include "metrics/metrics.h"
#include "output/counts.h"
#include "output/file.h"

struct stat_options {
	enum counts_split split;
	unsigned int detail;		/* the number of -d */
	uint64_t nr_repeats;
	bool exact;

	uint64_t interval;		/* ns, or 0 */
	uint64_t nr_intervals;		/* or 0 for no limit */
	bool summary;

	struct metric_options metrics;
	const char *plot;
	struct counts_style style;
	struct output_file output;
};

/* A mistake, or options that do not go together, end the program. */
void stat_options_parse(struct stat_options *options, struct session *session, int argc,
			char **argv);

#endif
