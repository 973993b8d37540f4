/* SPDX-License-Identifier: GPL-2.0-only */
/* The mean of some measurements, and how well it is known. */
#ifndef PMUCTL_STAT_SPREAD_H
#define PMUCTL_STAT_SPREAD_H

#include <math.h>
#include <stddef.h>

/* Zeroed, it has none. */
struct spread {
	size_t nr;
	double mean;
	double squares;		/* of the distances from the mean */
};

/* Welford's way, which keeps its precision where large numbers differ by little. */
static inline void spread_add(struct spread *spread, double value)
{
	double distance = value - spread->mean;

	spread->nr++;
	spread->mean += distance / (double)spread->nr;
	spread->squares += distance * (value - spread->mean);
}

/* The standard error of the mean, which is what perf gives. */
static inline double spread_error(const struct spread *spread)
{
	double nr = (double)spread->nr;

	return nr > 1 ? sqrt(spread->squares / (nr - 1) / nr) : 0;
}

static inline double spread_percent(const struct spread *spread)
{
	return spread->mean > 0 ? 100 * spread_error(spread) / spread->mean : 0;
}

#endif
