// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "profile/features.h"
#include "profile/writer.h"
#include "util/memory.h"

static const enum feature written[] = {
	FEATURE_HOSTNAME, FEATURE_OSRELEASE, FEATURE_ARCH,
	FEATURE_NRCPUS, FEATURE_CMDLINE, FEATURE_EVENT_DESC,
};

struct perf_event_attr features_attr(const struct event_list *list, size_t index)
{
	const struct pmuctl_event *event = &list->events[index];
	bool first = index == 0;

	return (struct perf_event_attr){
		.type = event->type,
		.size = sizeof(struct perf_event_attr),
		.config = event->config,
		.sample_period = event->period,
		.sample_type = RECORDED_FIELDS,
		.freq = !!(event->flags & PMUCTL_EVENT_FREQUENCY),
		.pinned = !!(event->flags & PMUCTL_EVENT_PINNED),
		.exclusive = !!(event->flags & PMUCTL_EVENT_EXCLUSIVE),
		.exclude_user = !!(event->flags & PMUCTL_EVENT_NO_USER),
		.exclude_kernel = !!(event->flags & PMUCTL_EVENT_NO_KERNEL),
		.exclude_hv = !!(event->flags & PMUCTL_EVENT_NO_KERNEL),
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		/* perf credits side-band to the first event. */
		.mmap = first, .mmap2 = first, .comm = first, .comm_exec = first, .task = first,
	};
}

static void put_u32(FILE *out, uint32_t number)
{
	fwrite(&number, sizeof(number), 1, out);
}

static void put_string(FILE *out, const char *string)
{
	size_t length = strlen(string), padded = padded_size(length);

	put_u32(out, padded);
	fputs(string, out);
	for (; length < padded; length++)
		fputc('\0', out);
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

static void put_events(FILE *out, const struct event_list *list)
{
	put_u32(out, list->nr);
	put_u32(out, sizeof(struct perf_event_attr));
	for (size_t i = 0; i < list->nr; i++) {
		struct perf_event_attr attr = features_attr(list, i);
		uint64_t id = i + 1;

		fwrite(&attr, sizeof(attr), 1, out);
		put_u32(out, 1);
		put_string(out, list->labels[i].name);
		fwrite(&id, sizeof(id), 1, out);
	}
}

static void put_feature(FILE *out, enum feature feature, const struct event_list *list,
			char **command_line)
{
	struct utsname host;

	uname(&host);
	switch (feature) {
	case FEATURE_HOSTNAME:
		put_string(out, host.nodename);
		break;
	case FEATURE_OSRELEASE:
		put_string(out, host.release);
		break;
	case FEATURE_ARCH:
		put_string(out, host.machine);
		break;
	case FEATURE_NRCPUS:
		put_u32(out, sysconf(_SC_NPROCESSORS_CONF));
		put_u32(out, sysconf(_SC_NPROCESSORS_ONLN));
		break;
	case FEATURE_CMDLINE:
		put_command_line(out, command_line);
		break;
	case FEATURE_EVENT_DESC:
		put_events(out, list);
		break;
	}
}

void features_make(struct features *features, const struct event_list *list,
		   char **command_line, uint64_t offset)
{
	struct file_section table[ARRAY_SIZE(written)] = {};
	FILE *out = check_memory(open_memstream(&features->bytes, &features->size));

	features->present = 0;
	fwrite(table, sizeof(table), 1, out);
	for (size_t i = 0; i < ARRAY_SIZE(written); i++) {
		long start = ftell(out);

		put_feature(out, written[i], list, command_line);
		table[i] = (struct file_section){ offset + start, ftell(out) - start };
		features->present |= 1ULL << written[i];
	}
	memcpy(check_memory(fclose(out) ? NULL : features->bytes), table, sizeof(table));
}
