/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a monitor's intervals, checks that they fit together, and sums them. */
#ifndef SERIES_H
#define SERIES_H

#include <libpmuctl/intervals.h>

#include "support.h"

#define SERIES_VALUES 2048

struct series {
	struct pmuctl_monitor *monitor;
	struct pmuctl_intervals *reader;
	enum pmuctl_rows rows;
	uint32_t nr_events;
	uint32_t nr_intervals;
	uint32_t nr_merged;		/* of those, the ones that stand for several */
	struct pmuctl_interval last;
	struct pmuctl_value values[SERIES_VALUES];	/* the last one's */
	struct pmuctl_value sums[SERIES_VALUES];
};

/* Starts the monitor, which follows the caller unless it is for CPUs. There is one at a time. */
struct series *series_start(struct pmuctl_config config, enum pmuctl_rows rows);
bool series_next(struct series *series);
void series_drain(struct series *series);
/* Stops the monitor, and checks that the intervals add up to its totals. */
void series_finish(struct series *series);
void series_close(void);

#endif
