// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "profile/sink.h"
#include "util/memory.h"

struct sample_head {
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time;
};

struct lost_body {
	uint64_t id;	/* 0 for side-band */
	uint64_t nr;
};

uint64_t sink_time_of(const struct perf_event_header *record)
{
	const struct trailer *end = (const void *)record + record->size;

	if (record->type == PERF_RECORD_SAMPLE)
		return ((const struct sample_head *)(record + 1))->time;
	return end[-1].time;
}

uint64_t sink_lost_sideband(const struct perf_event_header *record)
{
	const struct lost_body *body = (const void *)(record + 1);

	return record->type == PERF_RECORD_LOST && !body->id ? body->nr : 0;
}

void sink_add_lost_sideband(const struct sink *sink, uint64_t nr)
{
	struct lost_body body = { 0, nr };

	if (nr)
		sink_add_record(sink, PERF_RECORD_LOST, 0, &body, sizeof(body), NULL, 0);
}

void sink_add_record(const struct sink *sink, uint32_t type, uint16_t misc,
		     const void *body, size_t size, const char *name, uint64_t id)
{
	size_t length = name ? strnlen(name, PATH_MAX - 1) : 0;
	size_t padded = name ? padded_size(length) : 0;
	struct trailer trailer = { .id = id };
	struct perf_event_header header = {
		type, misc, sizeof(header) + size + padded + sizeof(trailer)
	};
	char *record = allocate(1, header.size);

	memcpy(record, &header, sizeof(header));
	memcpy(record + sizeof(header), body, size);
	if (name)
		memcpy(record + sizeof(header) + size, name, length);
	memcpy(record + header.size - sizeof(trailer), &trailer, sizeof(trailer));
	sink->add(sink->context, record, header.size);
	free(record);
}
