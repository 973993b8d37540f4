/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A measurement is a series of laps that each do the same. They are timed here,
 * and an emulator's plugin counts their instructions as well.
 */
#ifndef COST_LAPS_H
#define COST_LAPS_H

#include <stdbool.h>
#include <stdint.h>

#define MOST_LAPS 1000

struct laps {
	unsigned int nr;
	bool sleeps;			/* so that only CPU time is of use */
	uint64_t ends[1 + MOST_LAPS];	/* ns */
	uint64_t nr_ipis;

	/* For the scenario to fill in */
	double operations;		/* in a lap */
	uint64_t count;			/* both tools must agree on these three */
	uint64_t nr_samples;
	uint64_t nr_addresses;
	int64_t bytes;
};

void laps_begin(struct laps *laps);
void laps_end_one(struct laps *laps);
void laps_end(struct laps *laps);
/* As a line of JSON. */
void laps_print(const struct laps *laps, const char *scenario, const char *tool);

#define for_laps(laps, nr_laps) \
	for (laps_begin(laps); (laps)->nr < (nr_laps) || (laps_end(laps), false); \
	     laps_end_one(laps))

#endif
