/* SPDX-License-Identifier: GPL-2.0-only */
/* Goes through records in the order of their times. */
#ifndef PMUCTL_ANALYSIS_REPLAY_H
#define PMUCTL_ANALYSIS_REPLAY_H

#include "analysis/records.h"

typedef void record_handler(const struct record *record, void *context);

struct replay {
	/* The caller fills these in, and zeroes the rest. */
	const struct recorded_events *events;
	struct cursor data;
	bool is_mapped;		/* the data is a file's, so pages that are done can go */

	struct run *runs;
	size_t nr_runs;
	size_t readable;	/* bytes before any damage */
};

/* The first pass, in the order of the file. look, which may be NULL, sees every record. */
void replay_survey(struct replay *replay, record_handler *look, void *context);
/* handle gets the kernel's kinds of record, and not those that perf's tools add. */
void replay_run(const struct replay *replay, record_handler *handle, void *context);
void replay_free(struct replay *replay);

/* All three, for records in memory, such as several rings' batches one after another. */
void replay_bytes(const struct recorded_events *events, const void *bytes, size_t size,
		  record_handler *handle, void *context);

#endif
