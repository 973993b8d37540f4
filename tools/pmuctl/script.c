// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <stdlib.h>

#include "analysis/caveats.h"
#include "analysis/reading.h"
#include "commands.h"
#include "output/header.h"
#include "output/sideband.h"
#include "util/message.h"
#include "util/options.h"

enum {
	OPTION_NS = FIRST_READER_OPTION,
	OPTION_HEADER,
	OPTION_HEADER_ONLY,
	OPTION_TASK_EVENTS,
	OPTION_MMAP_EVENTS,
	OPTION_LOST_EVENTS,
};

static const char usage[] =
	"usage: pmuctl script [OPTION]...\n\n"
	"Prints every sample of a recording in time order, as perf script does.\n\n"
	"  -i, --input FILE      perf.data by default\n"
	"  -F, --fields LIST     of comm, pid, tid, cpu, time, period, event, ip, sym,\n"
	"                        symoff, dso, dsoff and srcline; +pid,-time amends the usual\n"
	"  -G, --hide-call-graph one line for each sample\n"
	"      --ns              times in nanoseconds\n"
	"      --header          describe the recording first; --header-only stops there\n"
	"      --show-task-events, --show-mmap-events, --show-lost-events\n"
	"                        print those records too\n"
	READING_LETTERS_USAGE READING_USAGE;

struct script {
	const char *path;
	struct profile_options options;
	struct sample_format format;
	unsigned int sideband;
	bool header, header_only;

	struct recording recording;
	struct profile profile;		/* for its machine and losses; it gets no samples */
	struct sample_printer *printer;
	struct words caveats;
};

static void add_option(struct script *script, int letter, const char *value)
{
	switch (letter) {
	case 'i':
		script->path = value;
		break;
	case 'F':
		fields_parse(&script->format.fields, value);
		break;
	case 'G':
		script->options.no_chains = true;
		break;
	case OPTION_NS:
		script->format.in_nanoseconds = true;
		break;
	case OPTION_HEADER:
	case OPTION_HEADER_ONLY:
		script->header = true;
		script->header_only |= letter == OPTION_HEADER_ONLY;
		break;
	case OPTION_TASK_EVENTS:
		script->sideband |= SIDEBAND_TASKS;
		break;
	case OPTION_MMAP_EVENTS:
		script->sideband |= SIDEBAND_MAPS;
		break;
	case OPTION_LOST_EVENTS:
		script->sideband |= SIDEBAND_LOSSES;
		break;
	default:
		reading_add_option(&script->options, letter, value);
	}
}

static void parse_options(int argc, char **argv, struct script *script)
{
	static const struct option options[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "fields", required_argument, NULL, 'F' },
		{ "hide-call-graph", no_argument, NULL, 'G' },
		{ "ns", no_argument, NULL, OPTION_NS },
		{ "header", no_argument, NULL, OPTION_HEADER },
		{ "header-only", no_argument, NULL, OPTION_HEADER_ONLY },
		{ "show-task-events", no_argument, NULL, OPTION_TASK_EVENTS },
		{ "show-mmap-events", no_argument, NULL, OPTION_MMAP_EVENTS },
		{ "show-lost-events", no_argument, NULL, OPTION_LOST_EVENTS },
		READING_LETTERS, READING_OPTIONS, HELP_OPTION, {}
	};
	int letter;

	script->path = "perf.data";
	while ((letter = next_option(argc, argv, options, usage)) >= 0)
		add_option(script, letter, optarg);
	expect_no_operands(argc, argv);
}

static void print_record(const struct record *record, void *context)
{
	struct script *script = context;

	if (record->header.type != PERF_RECORD_SAMPLE) {
		profile_add(record, &script->profile);
		sideband_print(script->printer, record, script->sideband);
	} else {
		struct event_profile *event = &script->profile.events[record->event];

		event->nr_total++;
		event->nr_samples += samples_print(script->printer, record);
	}
	/* main.c says why. */
	if (ferror(stdout))
		exit(EXIT_OUR_FAILURE);
}

int script_main(int argc, char **argv)
{
	static struct script script;
	struct recording *recording = &script.recording;

	/* A reader that has seen enough is no error, even if our parent ignored the signal. */
	signal(SIGPIPE, SIG_DFL);
	parse_options(argc, argv, &script);
	recording_open(recording, script.path);
	reading_check(&script.options, recording);
	profile_init(&script.profile, &recording->events, recording, &script.options);
	script.printer =
		samples_open(stdout, &script.profile.machine, &script.options, &script.format);

	if (script.header)
		header_print(stdout, recording);
	if (script.header_only) {
		caveats_of_recording(&script.caveats, recording);
	} else {
		replay_run(&recording->replay, print_record, &script);
		profile_settle_losses(&script.profile);
		caveats_of_profile(&script.caveats, &script.profile);
	}
	samples_close(script.printer);
	caveats_print(&script.caveats);
	return EXIT_SUCCESS;
}
