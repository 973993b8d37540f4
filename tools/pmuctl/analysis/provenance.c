// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/provenance.h"
#include "util/memory.h"

struct listed_id {
	struct build_id id;
	bool is_ambiguous;
};

void provenance_init(struct provenance *provenance)
{
	*provenance = (struct provenance){ .build_ids = { sizeof(struct listed_id) } };
}

static const char *take_string(struct cursor *cursor)
{
	struct cursor string = cursor_split(cursor, cursor_u32(cursor));

	return cursor_string(&string);
}

static void read_command_line(struct words *words, struct cursor section)
{
	const char *word;

	for (uint32_t left = cursor_u32(&section); left && (word = take_string(&section)); left--)
		words_add(words, word);
}

static void read_event_names(struct recorded_events *list, struct cursor section)
{
	uint32_t nr = cursor_u32(&section), attr_size = cursor_u32(&section);

	for (size_t i = 0; i < nr && i < list->nr; i++) {
		const char *name;
		uint64_t nr_ids;

		cursor_split(&section, attr_size);
		nr_ids = cursor_u32(&section);
		name = take_string(&section);
		cursor_split(&section, nr_ids * sizeof(uint64_t));
		if (name && *name) {
			free(list->events[i].name);
			list->events[i].name = copy_string(name);
		}
	}
}

static void read_build_id(struct pool *ids, uint16_t misc, struct cursor entry)
{
	unsigned int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct build_id id = { BUILD_ID_SIZE };
	struct listed_id *listed;
	const char *path;
	uint8_t size;

	cursor_u32(&entry);	/* the machine's pid */
	cursor_copy(&entry, id.bytes, sizeof(id.bytes));
	size = cursor_u32(&entry);
	path = cursor_string(&entry);
	if (!path || (mode != PERF_RECORD_MISC_KERNEL && mode != PERF_RECORD_MISC_USER))
		return;
	if (misc & MISC_BUILD_ID_SIZE && size < BUILD_ID_SIZE) {
		memset(id.bytes + size, 0, BUILD_ID_SIZE - size);
		id.size = size;
	}
	/* perf lists the kernel under the name of any vmlinux that it found. */
	if (mode == PERF_RECORD_MISC_KERNEL && path[0] != '[' && strstr(path, "vmlinux"))
		path = KERNEL_MAP_PREFIX;

	listed = pool_get(ids, path, strlen(path));
	listed->is_ambiguous |= listed->id.size && memcmp(&listed->id, &id, sizeof(id)) != 0;
	listed->id = id;
}

static void read_build_ids(struct pool *ids, struct cursor section)
{
	while (section.left) {
		struct perf_event_header header;

		cursor_copy(&section, &header, sizeof(header));
		if (header.size < sizeof(header))
			return;
		read_build_id(ids, header.misc,
			      cursor_split(&section, header.size - sizeof(header)));
	}
}

void provenance_read(struct provenance *provenance, struct recorded_events *events,
		     unsigned int feature, struct cursor section)
{
	switch (feature) {
	case FEATURE_BUILD_ID:
		read_build_ids(&provenance->build_ids, section);
		break;
	case FEATURE_HOSTNAME:
		provenance->hostname = take_string(&section);
		break;
	case FEATURE_OSRELEASE:
		provenance->release = take_string(&section);
		break;
	case FEATURE_VERSION:
		provenance->version = take_string(&section);
		break;
	case FEATURE_ARCH:
		provenance->arch = take_string(&section);
		break;
	case FEATURE_NRCPUS:
		provenance->nr_cpus = cursor_u32(&section);
		provenance->nr_online_cpus = cursor_u32(&section);
		break;
	case FEATURE_CPUDESC:
		provenance->cpu = take_string(&section);
		break;
	case FEATURE_CPUID:
		provenance->cpu_id = take_string(&section);
		break;
	case FEATURE_TOTAL_MEM:
		provenance->memory_kib = cursor_u64(&section);
		break;
	case FEATURE_CMDLINE:
		read_command_line(&provenance->command_line, section);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(events, section);
		break;
	case FEATURE_CLOCK_DATA:
		cursor_u64(&section);	/* its version, and the clock's id */
		provenance->wall_time = cursor_u64(&section);
		provenance->clock_time = cursor_u64(&section);
		break;
	}
}

const struct build_id *provenance_find_build_id(const struct provenance *provenance,
						const char *path)
{
	const struct listed_id *listed = pool_find(&provenance->build_ids, path, strlen(path));

	return listed && !listed->is_ambiguous ? &listed->id : NULL;
}

void provenance_free(struct provenance *provenance)
{
	words_free(&provenance->command_line);
	pool_free(&provenance->build_ids);
}
