/* SPDX-License-Identifier: GPL-2.0-only */
/* A perf.data file: its header, and what a first pass over its records finds. */
#ifndef PMUCTL_ANALYSIS_RECORDING_H
#define PMUCTL_ANALYSIS_RECORDING_H

#include <time.h>

#include "analysis/provenance.h"
#include "analysis/replay.h"

/* It must not move once it is open. */
struct recording {
	const char *path;
	struct cursor file;
	struct timespec written;	/* last; or 0 */
	struct recorded_events events;
	struct provenance provenance;
	struct replay replay;

	bool is_unfinished;		/* its writer did not get to the end */
	bool is_damaged;		/* or it was cut short later */
	bool has_hardware_trace;
	bool has_ids_in_maps;		/* mappings of files carry their own build ids */
	uint64_t first_time, last_time;	/* of its samples */
	uint64_t nr_samples;
	uint64_t nr_guest_samples;
	uint64_t nr_unknown_records;
};

/* A file that cannot be read at all ends the program. */
void recording_open(struct recording *recording, const char *path);
/*
 * For a file that is in memory. Returns NULL, or the end of a sentence that
 * says why it cannot be read. Close it either way.
 */
const char *recording_parse(struct recording *recording, const char *path, const void *bytes,
			    size_t size);
void recording_close(struct recording *recording);

#endif
