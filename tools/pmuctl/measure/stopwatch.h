/* SPDX-License-Identifier: GPL-2.0-only */
/* Remembers when measuring was on. Times are in ns. */
#ifndef PMUCTL_MEASURE_STOPWATCH_H
#define PMUCTL_MEASURE_STOPWATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, it has never run. */
struct stopwatch {
	struct press *presses;
	size_t nr;
};

/* Starts it, or stops it. */
void stopwatch_press(struct stopwatch *stopwatch, uint64_t time);
bool stopwatch_runs(const struct stopwatch *stopwatch);
/* When it was first started, or 0. */
uint64_t stopwatch_origin(const struct stopwatch *stopwatch);
/* How long it had run by that time. */
uint64_t stopwatch_read(const struct stopwatch *stopwatch, uint64_t time);
void stopwatch_reset(struct stopwatch *stopwatch);

#endif
