// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "profile/features.h"
#include "profile/host.h"
#include "util/clock.h"
#include "util/memory.h"

#define CLOCK_DATA_VERSION	1
#define HOST_MACHINE		UINT32_MAX	/* and no guest */

/* In the order of their numbers. */
static const enum feature written[] = {
	FEATURE_BUILD_ID, FEATURE_HOSTNAME, FEATURE_OSRELEASE, FEATURE_VERSION, FEATURE_ARCH,
	FEATURE_NRCPUS, FEATURE_CPUDESC, FEATURE_CPUID, FEATURE_TOTAL_MEM, FEATURE_CMDLINE,
	FEATURE_EVENT_DESC, FEATURE_CLOCKID, FEATURE_CLOCK_DATA,
};

char *features_event_name(const struct event_list *list, size_t index)
{
	const struct event_label *label = &list->labels[index];

	if (label->cgroup && !label->has_own_name)
		return format_string("%s@%s", label->name, label->cgroup);
	return copy_string(label->name);
}

static void put_u32(FILE *out, uint32_t number)
{
	fwrite(&number, sizeof(number), 1, out);
}

static void put_u64(FILE *out, uint64_t number)
{
	fwrite(&number, sizeof(number), 1, out);
}

static void put_padded(FILE *out, const char *string)
{
	size_t length = strlen(string), padded = padded_size(length);

	fputs(string, out);
	for (; length < padded; length++)
		fputc('\0', out);
}

static void put_string(FILE *out, const char *string)
{
	put_u32(out, padded_size(strlen(string)));
	put_padded(out, string);
}

/* Frees it. NULL is nothing. */
static void put_own_string(FILE *out, char *string)
{
	if (string)
		put_string(out, string);
	free(string);
}

static void put_build(FILE *out, const struct listed_build *build)
{
	const char *path = (const char *)(build + 1);
	struct {
		struct perf_event_header header;
		uint32_t machine;
		uint8_t bytes[BUILD_ID_SIZE];
		uint8_t size, reserved[3];
	} entry = { .machine = HOST_MACHINE, .size = build->id.size };

	if (!entry.size)
		return;
	entry.header.misc = MISC_BUILD_ID_SIZE |
			    (build->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
	entry.header.size = sizeof(entry) + padded_size(strlen(path));
	memcpy(entry.bytes, build->id.bytes, sizeof(entry.bytes));
	fwrite(&entry, sizeof(entry), 1, out);
	put_padded(out, path);
}

static void put_command_line(FILE *out, char **words)
{
	uint32_t nr = 0;

	while (words[nr])
		nr++;
	put_u32(out, 1 + nr);
	put_string(out, "pmuctl");
	for (uint32_t i = 0; i < nr; i++)
		put_string(out, words[i]);
}

struct perf_event_attr features_event_attr(const struct description *description, size_t index)
{
	const struct pmuctl_event *event = &description->events->events[index];
	struct perf_event_attr attr = description->attrs[index];

	attr.config1 = event->config1;
	attr.exclude_hv |= !!(event->flags & PMUCTL_EVENT_NO_HYPERVISOR);
	attr.exclude_guest = !!(event->flags & PMUCTL_EVENT_NO_GUEST);
	return attr;
}

static void put_events(FILE *out, const struct description *description)
{
	const struct event_list *list = description->events;

	put_u32(out, list->nr);
	put_u32(out, sizeof(struct perf_event_attr));
	for (size_t i = 0; i < list->nr; i++) {
		struct perf_event_attr attr = features_event_attr(description, i);

		fwrite(&attr, sizeof(attr), 1, out);
		put_u32(out, 1);
		put_own_string(out, features_event_name(list, i));
		put_u64(out, i + 1);
	}
}

static void put_resolution(FILE *out)
{
	struct timespec resolution;

	clock_getres(CLOCK_MONOTONIC, &resolution);
	put_u64(out, resolution.tv_nsec);
}

/* One moment on both clocks, so that a sample's time can be made a time of day. */
static void put_clock_data(FILE *out)
{
	uint64_t today = clock_read(CLOCK_REALTIME), now = clock_read(CLOCK_MONOTONIC);

	put_u32(out, CLOCK_DATA_VERSION);
	put_u32(out, CLOCK_MONOTONIC);
	put_u64(out, today);
	put_u64(out, now);
}

/* Puts nothing if there is nothing to say. */
static void put_feature(FILE *out, enum feature feature, const struct description *description,
			const struct pool *builds)
{
	struct utsname host;

	uname(&host);
	switch (feature) {
	case FEATURE_BUILD_ID:
		for (size_t i = 0; builds && i < builds->nr; i++)
			put_build(out, builds->items[i]);
		break;
	case FEATURE_HOSTNAME:
		put_string(out, host.nodename);
		break;
	case FEATURE_OSRELEASE:
		put_string(out, host.release);
		break;
	case FEATURE_VERSION:
		put_string(out, "pmuctl " PMUCTL_VERSION);
		break;
	case FEATURE_ARCH:
		put_string(out, host.machine);
		break;
	case FEATURE_NRCPUS:
		put_u32(out, sysconf(_SC_NPROCESSORS_CONF));
		put_u32(out, sysconf(_SC_NPROCESSORS_ONLN));
		break;
	case FEATURE_CPUDESC:
		put_own_string(out, host_cpu_description());
		break;
	case FEATURE_CPUID:
		put_own_string(out, host_cpu_id());
		break;
	case FEATURE_TOTAL_MEM:
		put_u64(out, host_memory_kib());
		break;
	case FEATURE_CMDLINE:
		put_command_line(out, description->command_line);
		break;
	case FEATURE_EVENT_DESC:
		put_events(out, description);
		break;
	case FEATURE_CLOCKID:
		put_resolution(out);
		break;
	case FEATURE_CLOCK_DATA:
		put_clock_data(out);
		break;
	default:
		break;
	}
}

void features_make(struct features *features, const struct description *description,
		   const struct pool *builds, uint64_t offset)
{
	struct file_section table[ARRAY_SIZE(written)] = {}, *next = table;
	FILE *out = check_memory(open_memstream(&features->bytes, &features->size));

	features->present = 0;
	fwrite(table, sizeof(table), 1, out);
	for (size_t i = 0; i < ARRAY_SIZE(written); i++) {
		long start = ftell(out);

		put_feature(out, written[i], description, builds);
		if (ftell(out) == start)
			continue;
		*next++ = (struct file_section){ offset + start, ftell(out) - start };
		features->present |= 1ULL << written[i];
	}
	memcpy(check_memory(fclose(out) ? NULL : features->bytes), table, sizeof(table));
}
