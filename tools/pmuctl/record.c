// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <string.h>

#include "commands.h"
#include "measure/signals.h"
#include "profile/dumps.h"
#include "profile/outcome.h"
#include "util/message.h"

/* Far longer than a CPU can take between a record's time and its commit. */
#define SHORTEST_ROUND_NS 250000000

static const char usage[] =
	"usage: pmuctl record [OPTION]... [--] [COMMAND [ARGUMENT]...]\n\n"
	"Samples events until COMMAND exits, or else until Ctrl-C.\n\n"
	SAMPLING_USAGE
	CALL_GRAPH_USAGE
	PHASES_USAGE
	"  -o, --output FILE     perf.data by default; an existing one becomes FILE.old\n"
	"  -k, --clockid CLOCK   CLOCK_MONOTONIC, which is the only one\n"
	"  -N, --no-buildid-cache  keep no copies of what was sampled\n"
	"      --overwrite       keep only the latest samples, in memory; as many as -m says\n"
	"      --switch-output[=signal]  SIGUSR2 writes them to FILE.TIME, also without this\n";

enum {
	OPTION_OVERWRITE = FIRST_SAMPLER_OPTION,
	OPTION_SWITCH_OUTPUT,
	OPTION_CONTROL,
};

struct record_options {
	const char *path;
	bool no_cache;
	bool overwrite;
	bool switch_output;
};

static void check_clock(const char *text)
{
	const char *name = strncasecmp(text, "CLOCK_", 6) ? text : text + 6;

	if (strcasecmp(name, "monotonic") != 0 && strcasecmp(name, "mono") != 0 &&
	    strcmp(text, "1") != 0)
		fail("the clock '%s' is not supported; times are those of CLOCK_MONOTONIC, so leave out -k",
		     text);
}

static void add_option(struct record_options *chosen, struct capture *capture, int letter)
{
	switch (letter) {
	case 'o':
		chosen->path = optarg;
		break;
	case 'k':
		check_clock(optarg);
		break;
	case 'N':
		chosen->no_cache = true;
		break;
	case 'D':
		schedule_parse(&capture->session.schedule, optarg);
		break;
	case OPTION_CONTROL:
		control_open(&capture->session.control, optarg);
		break;
	case OPTION_OVERWRITE:
		chosen->overwrite = true;
		break;
	case OPTION_SWITCH_OUTPUT:
		if (optarg && strcmp(optarg, "signal") != 0)
			fail("--switch-output=%s is not supported; use --switch-output=signal",
			     optarg);
		chosen->switch_output = true;
		break;
	default:
		sampling_add_option(&capture->sampling, &capture->session, letter, optarg);
	}
}

static void parse_options(int argc, char **argv, struct capture *capture,
			  struct record_options *chosen)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "clockid", required_argument, NULL, 'k' },
		{ "no-buildid-cache", no_argument, NULL, 'N' },
		{ "delay", required_argument, NULL, 'D' },
		{ "control", required_argument, NULL, OPTION_CONTROL },
		{ "overwrite", no_argument, NULL, OPTION_OVERWRITE },
		{ "switch-output", optional_argument, NULL, OPTION_SWITCH_OUTPUT },
		SAMPLING_OPTIONS, CALL_GRAPH_OPTIONS, HELP_OPTION, {}
	};
	int letter;

	*chosen = (struct record_options){ "perf.data" };
	while ((letter = next_option(argc, argv, options, usage)) >= 0)
		add_option(chosen, capture, letter);
	if (!*chosen->path || !strcmp(chosen->path, "-"))
		fail("cannot record to '%s'; name a file", chosen->path);
	if (chosen->switch_output && !chosen->overwrite)
		fail("--switch-output is supported only for the flight recorder; add --overwrite");
	session_check_phases(&capture->session);
	sampling_finish_options(&capture->sampling, &capture->session, argv + optind);
}

static void drain(struct capture *capture, struct writer *writer)
{
	static uint64_t round_began;
	uint64_t now = session_clock();

	if (!capture_drain(capture, &writer->sink))
		return;
	writer_commit(writer);
	if (now - round_began >= SHORTEST_ROUND_NS) {
		writer_end_round(writer);
		round_began = now;
	}
}

static bool record_to_file(struct capture *capture, const struct description *description,
			   const char *path, int requests)
{
	struct session *session = &capture->session;
	struct pmuctl_ledger total;
	struct writer writer;

	writer_open(&writer, path, description);
	capture_add_existing(capture, &writer.sink);
	writer_commit(&writer);
	if (writer.error)
		fail_to_write(writer.path, writer.error);

	session_start(session);
	writer_publish(&writer);
	while (!writer.error && session_wait_for(session, SESSION_WAIT_MS, requests)) {
		if (signals_take(requests))
			notice("SIGUSR2 does nothing without --overwrite; the recording goes on");
		drain(capture, &writer);
	}
	session_stop(session);
	drain(capture, &writer);

	sink_add_lost_sideband(&writer.sink,
			       capture_lost_sideband(capture) - capture->told_lost_sideband);
	total = outcome_total(capture, &writer.sink);
	total.nr_written -= writer.nr_unwritten;
	outcome_close(&writer, &capture->builds);
	outcome_print(capture, &total, writer.path);
	return !writer.error;
}

int record_main(int argc, char **argv)
{
	static struct capture capture;
	struct session *session = &capture.session;
	struct description description;
	struct record_options options;
	bool written;
	int requests;

	parse_options(argc, argv, &capture, &options);
	if (!options.no_cache)
		capture.builds.keeper.keeping = options.overwrite ? KEEP_IN_MEMORY : KEEP_IN_CACHE;
	capture_open(&capture);
	/* The command was forked before this, and so keeps the signal. */
	requests = signals_watch(SIGUSR2);
	description = (struct description){ &session->events, capture.attrs, argv };
	if (options.overwrite)
		written = dumps_run(&capture, &description, options.path, requests);
	else
		written = record_to_file(&capture, &description, options.path, requests);
	capture_close(&capture);

	/* Our failure is no reason to cut the command's own work short. */
	session_reap(session);
	return written ? session->workload.status : EXIT_OUR_FAILURE;
}
