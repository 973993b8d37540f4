// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "output/header.h"
#include "util/memory.h"
#include "util/text.h"

#define NS_PER_SECOND	1000000000
#define DATE_SIZE	48

/* NULL if perf chose its own. */
static const char *clock_of(const struct recording *recording)
{
	const struct perf_event_attr *attr = &recording->events.events[0].attr;

	switch (attr->use_clockid ? attr->clockid : -1) {
	case CLOCK_REALTIME:
		return "CLOCK_REALTIME";
	case CLOCK_MONOTONIC:
		return "CLOCK_MONOTONIC";
	case CLOCK_MONOTONIC_RAW:
		return "CLOCK_MONOTONIC_RAW";
	case CLOCK_BOOTTIME:
		return "CLOCK_BOOTTIME";
	case CLOCK_TAI:
		return "CLOCK_TAI";
	default:
		return NULL;
	}
}

/* Of the first sample, or NULL. */
static const char *date_of(const struct recording *recording, char date[DATE_SIZE])
{
	const struct provenance *from = &recording->provenance;
	time_t seconds = (time_t)((from->wall_time + recording->first_time - from->clock_time) /
				  NS_PER_SECOND);
	struct tm parts;

	if (!from->wall_time || !recording->nr_samples || !gmtime_r(&seconds, &parts))
		return NULL;
	strftime(date, DATE_SIZE, "%FT%TZ", &parts);
	return date;
}

static void print_text(FILE *file, const char *label, const char *text)
{
	if (!text || !*text)
		return;
	fprintf(file, "# %s : ", label);
	text_print(file, text, "");
	fputc('\n', file);
}

static void print_count(FILE *file, const char *label, uint64_t count, const char *unit)
{
	if (count)
		fprintf(file, "# %s : %" PRIu64 "%s\n", label, count, unit);
}

static void print_time(FILE *file, const char *label, uint64_t time)
{
	if (time)
		fprintf(file, "# %s : %" PRIu64 ".%09" PRIu64 "\n", label, time / NS_PER_SECOND,
			time % NS_PER_SECOND);
}

static void print_event(FILE *file, const struct recorded_event *event)
{
	char *text = format_string("%s, %s %llu", event->name,
				   event->attr.freq ? "frequency" : "period",
				   event->attr.sample_period);

	print_text(file, "event", text);
	free(text);
}

/* The labels are perf's. */
void header_print(FILE *file, const struct recording *recording)
{
	const struct provenance *from = &recording->provenance;
	char date[DATE_SIZE];

	print_text(file, "captured on", date_of(recording, date));
	print_text(file, "hostname", from->hostname);
	print_text(file, "os release", from->release);
	print_text(file, "version", from->version);
	print_text(file, "arch", from->arch);
	print_count(file, "nrcpus online", from->nr_online_cpus, "");
	print_count(file, "nrcpus avail", from->nr_cpus, "");
	print_text(file, "cpudesc", from->cpu);
	print_text(file, "cpuid", from->cpu_id);
	print_count(file, "total memory", from->memory_kib, " kB");
	for (size_t i = 0; i < from->command_line.nr; i++) {
		fputs(i ? " " : "# cmdline : ", file);
		text_print(file, from->command_line.words[i], "");
	}
	fputs(from->command_line.nr ? "\n" : "", file);
	for (size_t i = 0; i < recording->events.nr; i++)
		print_event(file, &recording->events.events[i]);
	print_text(file, "clock", clock_of(recording));
	print_time(file, "time of first sample", recording->first_time);
	print_time(file, "time of last sample", recording->last_time);
	fputs("#\n", file);
}

static json_t *count_or_null(uint64_t count)
{
	return count ? to_json_count(count) : json_null();
}

json_t *header_to_json(const struct recording *recording)
{
	const struct provenance *from = &recording->provenance;
	json_t *object = json_object();
	char date[DATE_SIZE];

	json_put(object, "path", to_json_text(recording->path));
	json_put(object, "whole",
		 json_boolean(!recording->is_unfinished && !recording->is_damaged));
	json_put(object, "date", to_json_text(date_of(recording, date)));
	json_put(object, "hostname", to_json_text(from->hostname));
	json_put(object, "release", to_json_text(from->release));
	json_put(object, "version", to_json_text(from->version));
	json_put(object, "arch", to_json_text(from->arch));
	json_put(object, "cpu", to_json_text(from->cpu));
	json_put(object, "cpu_id", to_json_text(from->cpu_id));
	json_put(object, "online_cpus", count_or_null(from->nr_online_cpus));
	json_put(object, "memory_kib", count_or_null(from->memory_kib));
	json_put(object, "command_line", to_json_words(&from->command_line));
	json_put(object, "clock", to_json_text(clock_of(recording)));
	json_put(object, "first_sample_ns", count_or_null(recording->first_time));
	json_put(object, "last_sample_ns", count_or_null(recording->last_time));
	return object;
}
