/* SPDX-License-Identifier: GPL-2.0-only */
/* A monitor of the calling thread's user mode. A refusal ends the program. */
#ifndef PMUCTL_SELFTEST_GAUGE_H
#define PMUCTL_SELFTEST_GAUGE_H

#include <stdbool.h>

#include <libpmuctl.h>

struct gauge {
	struct pmuctl_monitor *monitor;
	struct pmuctl_config config;
	uint32_t flaw;			/* the last state other than exact, or 0 */
};

/* The events, at most two, are a group. Returns false if the PMU does not have them. */
bool gauge_try_open(struct gauge *gauge, const struct pmuctl_event *events, uint32_t nr);
void gauge_open(struct gauge *gauge, const struct pmuctl_event *events, uint32_t nr);
void gauge_close(struct gauge *gauge);

void gauge_start(struct gauge *gauge);
/* Stores what each event has counted since the start. */
void gauge_stop(struct gauge *gauge, uint64_t *counts);
/* The first event's count for so many turns of the loop, and for the calls around it. */
uint64_t gauge_count_loop(struct gauge *gauge, uint64_t turns);

#endif
