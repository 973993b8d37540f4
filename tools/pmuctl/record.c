// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "measure/refusal.h"
#include "output/counts.h"
#include "profile/capture.h"
#include "profile/writer.h"
#include "util/memory.h"

/* Far longer than a CPU can take between a record's time and its commit. */
#define SHORTEST_ROUND_NS 250000000

static const char usage[] =
	"usage: pmuctl record [OPTION]... [--] [COMMAND [ARGUMENT]...]\n\n"
	"Samples events until COMMAND exits, or else until Ctrl-C.\n\n"
	SAMPLING_USAGE
	CALL_GRAPH_USAGE
	"  -o, --output FILE     perf.data by default; an existing one becomes FILE.old\n";

/* Returns the file's name. */
static const char *parse_options(int argc, char **argv, struct capture *capture)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		SAMPLING_OPTIONS, CALL_GRAPH_OPTIONS, HELP_OPTION, {}
	};
	const char *path = "perf.data";
	int letter;

	while ((letter = next_option(argc, argv, options, usage)) >= 0) {
		if (letter == 'o')
			path = optarg;
		else
			sampling_add_option(&capture->sampling, &capture->session, letter, optarg);
	}
	if (!*path || !strcmp(path, "-"))
		fail("cannot record to '%s'; name a file", path);
	sampling_finish_options(&capture->sampling, &capture->session, argv + optind);
	return path;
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

/* The last losses have no LOST record, so the file gets each event's total. */
static struct pmuctl_ledger add_losses(struct writer *writer, const struct session *session)
{
	size_t nr = session->events.nr;
	struct pmuctl_ledger *ledgers = allocate(nr, sizeof(*ledgers)), sum = {};

	device_expect(pmuctl_read_ledgers(session->device.monitor, ledgers, nr, sizeof(*ledgers)),
		      "read the totals");
	for (size_t i = 0; i < nr; i++) {
		if (ledgers[i].nr_lost)
			sink_add_record(&writer->sink, PERF_RECORD_LOST_SAMPLES, 0,
					&ledgers[i].nr_lost, sizeof(ledgers[i].nr_lost), NULL, i + 1);
		sum.nr_written += ledgers[i].nr_written;
		sum.nr_lost += ledgers[i].nr_lost;
		sum.time_throttled += ledgers[i].time_throttled;
	}
	free(ledgers);
	return sum;
}

static void explain_state(const struct event_list *list, size_t index,
			  const struct pmuctl_value *value)
{
	char *name = event_list_describe(list, index);

	if (value->state == PMUCTL_STATE_EVICTED)
		notice("%s was evicted, and lacks samples: " EVICTED_MESSAGE, name);
	else if (value->time_running < value->time_enabled)
		notice("%s had a counter for only %.2f%% of the time; use fewer events at once, or pin it with :D",
		       name, counts_coverage(value));
	if (value->state == PMUCTL_STATE_SPOILED)
		notice("the samples of %s are spoiled: " SPOILED_MESSAGE, name);
	free(name);
}

static void explain_gaps(const struct capture *capture, const struct pmuctl_ledger *sum)
{
	const struct session *session = &capture->session;
	struct pmuctl_value *values = session_read(session);
	unsigned long long lost_sideband = capture_lost_sideband(capture);
	bool incomplete = false;

	for (size_t i = 0; i < session->events.nr; i++) {
		explain_state(&session->events, i, &values[i]);
		incomplete |= values[i].state == PMUCTL_STATE_INCOMPLETE;
	}
	free(values);

	if (incomplete)
		notice_incomplete(session->target.whole_cpus);
	if (sum->nr_lost)
		notice("a full ring lost %llu samples; raise -m, or sample less often",
		       sum->nr_lost);
	if (lost_sideband)
		notice("a full ring lost %llu records of names and mappings, so names may be missing or wrong; raise -m",
		       lost_sideband);
	if (sum->time_throttled)
		notice("sampling was throttled for %.1f ms to spare the CPU; sample less often",
		       (double)sum->time_throttled / 1e6);
}

int record_main(int argc, char **argv)
{
	static struct capture capture;
	const char *path = parse_options(argc, argv, &capture);
	struct session *session = &capture.session;
	struct description description;
	struct pmuctl_ledger sum;
	struct writer writer;
	bool running = true;

	capture_open(&capture);
	description = (struct description){ &session->events, capture.attrs, argv };
	writer_open(&writer, path, &description);
	capture_add_existing(&capture, &writer.sink);
	writer_commit(&writer);
	if (writer.error)
		fail_to_write(writer.path, writer.error);

	session_start(session);
	writer_publish(&writer);
	while (!writer.error && (running = session_wait(session)))
		drain(&capture, &writer);
	session_stop(session);
	drain(&capture, &writer);
	sum = add_losses(&writer, session);
	writer_close(&writer);

	if (writer.error) {
		notice_write_error(writer.path, writer.error);
	} else {
		explain_gaps(&capture, &sum);
		notice("wrote %llu samples to %s (%llu lost)", sum.nr_written, writer.path,
		       sum.nr_lost);
	}
	capture_close(&capture);

	/* Our failure is no reason to cut the command's own work short. */
	while (running && session->target.command)
		running = session_wait(session);
	return writer.error ? EXIT_OUR_FAILURE : session->workload.status;
}
