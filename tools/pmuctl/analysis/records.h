/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes perf's records apart. */
#ifndef PMUCTL_ANALYSIS_RECORDS_H
#define PMUCTL_ANALYSIS_RECORDS_H

#include "analysis/cursor.h"
#include "profile/format.h"
#include "util/index.h"

#define NO_ID	UINT32_MAX	/* for a pid, tid or CPU that was not recorded */

struct recorded_event {
	struct perf_event_attr attr;
	char *name;
};

/* The events whose records are to be read. Zeroed, it is empty. */
struct recorded_events {
	struct recorded_event *events;
	size_t nr;
	struct index ids;
};

/* What a sample holds of user mode, for unwinding. */
struct user_state {
	uint64_t abi;		/* PERF_SAMPLE_REGS_ABI_*; NONE if it has no registers */
	uint64_t mask;		/* by perf's numbers of registers */
	struct cursor registers;
	struct cursor stack;	/* the bytes that were copied, from the stack pointer up */
	bool stack_is_full;	/* the copy stopped for lack of room */
};

struct record {
	struct perf_event_header header;
	struct cursor body;
	size_t event;
	uint64_t id;
	uint64_t time;
	uint32_t pid, tid, cpu;
	/* Of a sample */
	uint64_t ip;
	uint64_t weight;
	struct cursor chain;	/* addresses and PERF_CONTEXT_* */
	struct user_state user;
};

/* perf gathers side-band with an event that never counts. */
static inline bool event_is_dummy(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY;
}

static inline unsigned int record_mode(const struct record *record)
{
	return record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

/* It copies the name. */
void records_add_event(struct recorded_events *list, const struct perf_event_attr *attr,
		       const char *name);
/* Gives the last event one more id. */
void records_add_id(struct recorded_events *list, uint64_t id);
/* Whether each record says which event it belongs to, as it must among several. */
bool records_name_their_events(const struct recorded_events *list);
void records_rename_event(struct recorded_events *list, uint64_t id, const char *name);
/* Takes one record off the data. Returns false if it is damaged. */
bool records_take(const struct recorded_events *list, struct cursor *data, struct record *record);
void records_free_events(struct recorded_events *list);

#endif
