/* SPDX-License-Identifier: GPL-2.0-only */
/* The page of 'stat --plot': a chart for each event or metric, on one axis of time. */
#ifndef PMUCTL_OUTPUT_PLOT_H
#define PMUCTL_OUTPUT_PLOT_H

#include <stdbool.h>
#include <stdint.h>

#include <pmuctl.h>

#include "util/words.h"

struct plot_point {
	const char *name;	/* of its chart */
	const char *part;	/* of its line there, such as a CPU or a cgroup; or NULL */
	const char *unit;	/* may be NULL */
	uint64_t begin;		/* ns since the start */
	uint64_t end;
	double value;		/* in the unit, and scaled up already; NAN if there is none */
	bool is_amount;		/* a count, not a metric: it is drawn per second */
	enum pmuctl_state state;
};

struct plot;

/* Ends the program if the file cannot be written, but keeps what it holds for now. */
struct plot *plot_open(const char *path);
/*
 * The points of an interval come together, and intervals in order. If time goes back,
 * that is another run, and is drawn after the last. The strings are copied.
 */
void plot_add(struct plot *plot, const struct plot_point *point);
/* Writes the page and frees the plot. caveats may be NULL. Says why if it returns false. */
bool plot_close(struct plot *plot, const char *title, const struct words *caveats);

#endif
