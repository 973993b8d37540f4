// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "profile/features.h"
#include "util/memory.h"

static const enum feature written[] = {
	FEATURE_HOSTNAME, FEATURE_OSRELEASE, FEATURE_ARCH,
	FEATURE_NRCPUS, FEATURE_CMDLINE, FEATURE_EVENT_DESC,
};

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

static void put_events(FILE *out, const struct description *description)
{
	const struct event_list *list = description->events;

	put_u32(out, list->nr);
	put_u32(out, sizeof(struct perf_event_attr));
	for (size_t i = 0; i < list->nr; i++) {
		uint64_t id = i + 1;

		fwrite(&description->attrs[i], sizeof(struct perf_event_attr), 1, out);
		put_u32(out, 1);
		put_string(out, list->labels[i].name);
		fwrite(&id, sizeof(id), 1, out);
	}
}

static void put_feature(FILE *out, enum feature feature, const struct description *description)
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
		put_command_line(out, description->command_line);
		break;
	default:
		put_events(out, description);
		break;
	}
}

void features_make(struct features *features, const struct description *description,
		   uint64_t offset)
{
	struct file_section table[ARRAY_SIZE(written)] = {};
	FILE *out = check_memory(open_memstream(&features->bytes, &features->size));

	features->present = 0;
	fwrite(table, sizeof(table), 1, out);
	for (size_t i = 0; i < ARRAY_SIZE(written); i++) {
		long start = ftell(out);

		put_feature(out, written[i], description);
		table[i] = (struct file_section){ offset + start, ftell(out) - start };
		features->present |= 1ULL << written[i];
	}
	memcpy(check_memory(fclose(out) ? NULL : features->bytes), table, sizeof(table));
}
