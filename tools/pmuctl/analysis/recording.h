/* SPDX-License-Identifier: GPL-2.0-only */
/* A perf.data file, and what its header says. */
#ifndef PMUCTL_ANALYSIS_RECORDING_H
#define PMUCTL_ANALYSIS_RECORDING_H

#include "analysis/cursor.h"
#include "events/names.h"
#include "profile/format.h"
#include "util/index.h"

struct recorded_event {
	struct perf_event_attr attr;
	const char *name;
	struct event_name by_number;	/* for an unfinished file, which has no names */
};

struct recording {
	const char *path;
	struct cursor file;
	struct cursor data;
	bool unfinished;	/* its writer did not get to the end */
	struct recorded_event *events;
	size_t nr_events;
	struct index ids;
	const char *release;	/* of its kernel, or NULL */
};

/* A file that cannot be read at all ends the program. */
void recording_open(struct recording *recording, const char *path);
/* Returns false for an id that no event has. */
bool recording_find_event(const struct recording *recording, uint64_t id, size_t *event);
void recording_close(struct recording *recording);

#endif
