/* SPDX-License-Identifier: GPL-2.0-only */
/* Where records go: a file, or memory. */
#ifndef PMUCTL_PROFILE_SINK_H
#define PMUCTL_PROFILE_SINK_H

#include <stdbool.h>

#include "profile/format.h"

struct sink {
	/* Takes whole records, which last only until it returns. */
	void (*add)(void *context, const void *records, size_t size);
	void *context;
};

/* How every record but a sample ends. */
struct trailer {
	uint32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t id;
};

#define for_each_record(record, records, size)					\
	for (const struct perf_event_header *(record) = (records);		\
	     (const char *)(record) < (const char *)(records) + (size);		\
	     (record) = (const void *)(record) + (record)->size)

/* Of a record from a ring, or from here. */
uint64_t sink_time_of(const struct perf_event_header *record);
/* How many records of side-band it says were lost; 0 unless it is such a LOST record. */
uint64_t sink_lost_sideband(const struct perf_event_header *record);

/* Makes such a record, unless nr is 0. */
void sink_add_lost_sideband(const struct sink *sink, uint64_t nr);
/* Makes a record with no time, and an optional name. id is 0 or an event's. */
void sink_add_record(const struct sink *sink, uint32_t type, uint16_t misc,
		     const void *body, size_t size, const char *name, uint64_t id);

#endif
