/* SPDX-License-Identifier: MIT */
/* Puts the readings of a monitor with an interval_ns together, interval by interval. */
#ifndef LIBPMUCTL_INTERVALS_H
#define LIBPMUCTL_INTERVALS_H

#include <libpmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmuctl_intervals;

/* Times are in ns since the first start. */
struct pmuctl_interval {
	uint32_t size;		/* the caller sets it */
	uint32_t nr_merged;	/* above 1 if a reading was late, or its ring full */
	uint64_t begin;
	uint64_t end;
};

/*
 * rows is PMUCTL_ROWS_TOTAL or PMUCTL_ROWS_BY_CPU. This becomes the reader of the
 * monitor's rings, and skips their other records. The monitor must outlive it,
 * and must not be reset.
 */
int pmuctl_intervals_open(struct pmuctl_monitor *monitor, enum pmuctl_rows rows,
			  struct pmuctl_intervals **intervals);
/* Takes NULL too. */
void pmuctl_intervals_close(struct pmuctl_intervals *intervals);

/*
 * Gives the growth of the values in the next interval, as pmuctl_read_values()
 * would, and returns the number of rows. It never waits: 0 means that no interval
 * is complete yet. Call it until then whenever poll(2) reports the monitor, and as
 * often as the intervals are wanted.
 */
int pmuctl_intervals_next(struct pmuctl_intervals *intervals, struct pmuctl_interval *interval,
			  struct pmuctl_value *values, uint32_t nr, uint32_t size);

/*
 * Call it right after the last stop. The remaining intervals then become complete,
 * and the last one ends now. Their counts and times add up exactly to the totals.
 */
int pmuctl_intervals_finish(struct pmuctl_intervals *intervals);

#ifdef __cplusplus
}
#endif

#endif
