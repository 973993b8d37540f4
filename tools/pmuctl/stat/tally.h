/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds readings up into the rows that are printed, and averages those over repeats. */
#ifndef PMUCTL_STAT_TALLY_H
#define PMUCTL_STAT_TALLY_H

#include "stat/places.h"
#include "stat/reading.h"
#include "util/index.h"

struct tally {
	struct counts counts;	/* it keeps the list, the split and the rows */
	struct places *places;	/* for readings by CPU */
	bool unscaled;		/* the noise is that of the counts themselves */
	bool hides_zeros;	/* of threads */
	bool hides_the_gone;
	size_t nr_repeats;
	struct index rows;
};

void tally_init(struct tally *tally, const struct event_list *list, enum counts_split split,
		struct places *places);
/* events has the index in the list for each of the reading's, or is NULL if it has them all. */
void tally_add(struct tally *tally, const struct stat_reading *reading, const size_t *events);
/* The values begin again at zero. */
void tally_clear(struct tally *tally);
/* The same, but it keeps them for the mean. */
void tally_end_repeat(struct tally *tally);
/* Replaces the values by the mean of the repeats that have ended. */
void tally_average(struct tally *tally);
void tally_free(struct tally *tally);

#endif
