/* SPDX-License-Identifier: GPL-2.0-only */
/* Goes through a recording's records in the order of their times. */
#ifndef PMUCTL_ANALYSIS_REPLAY_H
#define PMUCTL_ANALYSIS_REPLAY_H

#include "analysis/recording.h"

struct record {
	struct perf_event_header header;
	struct cursor body;
	size_t event;
	uint64_t id;
	uint64_t time;
	/* Of a sample */
	uint32_t pid, tid;
	uint64_t ip;
	uint64_t weight;
};

typedef void record_handler(const struct record *record, void *context);

/* Returns false if damage kept it from getting to the end. */
bool replay(const struct recording *recording, record_handler *handle, void *context);

#endif
