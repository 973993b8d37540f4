/* SPDX-License-Identifier: GPL-2.0-only */
/* Where records go: a file, or memory. */
#ifndef PMUCTL_PROFILE_SINK_H
#define PMUCTL_PROFILE_SINK_H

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

/* Makes a record with no time, and an optional name. id is 0 or an event's. */
void sink_add_record(const struct sink *sink, uint32_t type, uint16_t misc,
		     const void *body, size_t size, const char *name, uint64_t id);

#endif
