/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording's samples, summed by where they fell. */
#ifndef PMUCTL_ANALYSIS_PROFILE_H
#define PMUCTL_ANALYSIS_PROFILE_H

#include "analysis/machine.h"

struct profile_row {
	struct location location;
	uint64_t weight;
	uint64_t nr_samples;
};

/* One event's. */
struct profile_table {
	const char *event;
	struct index rows;	/* their items are sorted, heaviest first */
	uint64_t weight;
	uint64_t nr_samples;
	uint64_t nr_lost;
	uint64_t nr_lost_in_totals;
};

struct profile {
	struct recording recording;
	struct machine machine;
	struct profile_table *tables;
	size_t nr_tables;
	uint64_t lost_sideband;
	uint64_t nr_throttles;
	bool whole;
};

void profile_load(struct profile *profile, const char *path);
void profile_free(struct profile *profile);

#endif
