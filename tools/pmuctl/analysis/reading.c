// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/stat.h>

#include "analysis/reading.h"
#include "util/message.h"
#include "util/options.h"
#include "util/text.h"

static const char *check_directory(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		fail("cannot use '%s' for --symfs: %s; name a directory", path, strerror(errno));
	if (!S_ISDIR(status.st_mode))
		fail("'%s' is not a directory; give --symfs one that stands for the root", path);
	return path;
}

void reading_add_option(struct profile_options *options, int letter, const char *value)
{
	struct filter *filter = &options->filter;

	switch (letter) {
	case 'c':
		filter_add_names(&filter->commands, "--comms", value);
		break;
	case OPTION_PID:
		filter_add_ids(&filter->pids, "--pid", value);
		break;
	case OPTION_TID:
		filter_add_ids(&filter->tids, "--tid", value);
		break;
	case 'd':
		filter_add_names(&filter->objects, "--dsos", value);
		break;
	case 'S':
		filter_add_names(&filter->functions, "--symbols", value);
		break;
	case 'C':
		filter_add_cpus(filter, value);
		break;
	case OPTION_TIME:
		times_parse(&filter->times, value);
		break;
	case OPTION_SYMFS:
		options->names.symfs = check_directory(value);
		break;
	case OPTION_INLINE:
	case OPTION_NO_INLINE:
		options->no_inline = letter == OPTION_NO_INLINE;
		break;
	case OPTION_DEMANGLE:
	case OPTION_NO_DEMANGLE:
		options->names.mangled = letter == OPTION_NO_DEMANGLE;
		break;
	case OPTION_MAX_STACK:
		options->max_stack = option_count("--max-stack", value, INT_MAX);
		break;
	}
}

static void need_field(const struct recording *recording, uint64_t field, const char *lack,
		       const char *remedy)
{
	for (size_t i = 0; i < recording->events.nr; i++) {
		const struct perf_event_attr *attr = &recording->events.events[i].attr;

		if (!(attr->sample_type & field) && !event_is_dummy(attr))
			fail("the samples of %s have no %s; record with pmuctl, or with perf record %s",
			     recording->path, lack, remedy);
	}
}

static void need_events(const struct recording *recording, const struct filter *filter)
{
	const char *missing = filter_find_missing_event(filter, &recording->events);

	if (missing)
		fail("%s has no event '%s'; see its events with 'pmuctl report --header-only'",
		     recording->path, missing);
}

void reading_check(const struct profile_options *options, const struct recording *recording)
{
	need_events(recording, &options->filter);
	if (options->filter.cpus || keys_have(&options->keys, SORT_CPU))
		need_field(recording, PERF_SAMPLE_CPU, "CPU numbers", "--sample-cpu");
	if (options->filter.times.nr)
		need_field(recording, PERF_SAMPLE_TIME, "times", "--timestamp");
}
