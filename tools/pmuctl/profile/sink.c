// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "profile/sink.h"
#include "util/memory.h"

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
