/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a plot's points in bounded memory, by joining neighbours when there are too many. */
#ifndef PMUCTL_OUTPUT_PLOT_STORE_H
#define PMUCTL_OUTPUT_PLOT_STORE_H

#include "output/plot.h"
#include "util/pool.h"

/* One or more intervals in a row. */
struct span {
	uint64_t begin;
	uint64_t end;
	uint64_t nr_intervals;
};

/* It has no value though its state is good, as after a division by zero. */
#define CELL_UNDEFINED 1

/* A series in a span. Only the states tell of its points that had no value. */
struct cell {
	double value;		/* amounts are summed, and others averaged over time */
	uint64_t time;		/* ns of those that had one */
	float low;		/* as they are drawn */
	float high;
	uint16_t states;	/* bit n for each enum pmuctl_state n, and CELL_UNDEFINED */
};

struct series {
	struct cell *cells;	/* for the first spans */
	size_t nr_cells;
	uint64_t last_interval;	/* in which it had a point, from 1 */
	unsigned int copy;	/* above 0 if an interval has several of this name and part */
	bool is_amount;
	const char *name;	/* these point into the key */
	const char *part;
	const char *unit;
	char key[];
};

struct plot_store {
	struct pool series;
	struct span *spans;
	size_t nr_spans;
	uint64_t nr_intervals;
	uint64_t stride;	/* the intervals in a full span */
	uint64_t begin;		/* of the last interval, as it was given */
	uint64_t end;
	uint64_t shift;		/* the length of the earlier runs */
};

void plot_store_init(struct plot_store *store);
void plot_store_add(struct plot_store *store, const struct plot_point *point);
/* What is drawn for it: an amount per second, or else its value. */
double cell_height(const struct cell *cell, bool is_amount);
void plot_store_free(struct plot_store *store);

#endif
