// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "measure/configure.h"
#include "measure/options.h"
#include "measure/refusal.h"
#include "output/counts.h"
#include "profile/existing.h"
#include "profile/rings.h"
#include "util/memory.h"
#include "util/text.h"

#define DEFAULT_FREQUENCY	4000
#define DEFAULT_RING_SIZE	"512K"
#define FASTEST			UINT64_MAX

static const char usage[] =
	"usage: pmuctl record [OPTION]... [--] [COMMAND [ARGUMENT]...]\n\n"
	"Samples events until COMMAND exits, or else until Ctrl-C.\n\n"
	"  -e, --event EVENTS    cycles by default, or cpu-clock with no free counters\n"
	SESSION_USAGE
	"  -c, --count PERIOD    events between samples\n"
	"  -F, --freq HZ         samples a second, or 'max' (4000)\n"
	"  -m, --mmap-pages N    each CPU's ring, in pages or with B, K, M or G (512K)\n"
	"  -o, --output FILE     perf.data by default; an existing one becomes FILE.old\n";

struct record_options {
	uint64_t period;
	uint64_t frequency;
	uint32_t ring_pages;
	const char *path;
};

static uint64_t parse_count(int letter, const char *text)
{
	uint64_t count;

	if (!text_to_count(text, INT64_MAX, &count))
		fail("bad value '%s' for -%c; give a whole number above 0", text, letter);
	return count;
}

static uint32_t parse_ring_size(const char *text)
{
	static const char units[] = "BKMG";
	uint64_t page_size = sysconf(_SC_PAGESIZE), number, wanted;
	const char *at = text;
	bool valid = text_take_number(&at, UINT32_MAX, &number) && number;
	const char *unit = *at ? strchr(units, toupper((unsigned char)*at)) : NULL;
	uint32_t pages = 1;

	if (!valid || (*at && (!unit || at[1])))
		fail("bad value '%s' for -m; give a number of pages, or a size such as 4M", text);

	wanted = unit ? ((number << 10 * (unit - units)) + page_size - 1) / page_size : number;
	while (pages < wanted && pages <= INT32_MAX)
		pages *= 2;
	if (pages > wanted)
		notice("rounding the ring up to %u pages, a power of two", pages);
	return pages;
}

static void parse_options(int argc, char **argv, struct session *session,
			  struct record_options *chosen)
{
	static const struct option options[] = {
		{ "count", required_argument, NULL, 'c' },
		{ "freq", required_argument, NULL, 'F' },
		{ "mmap-pages", required_argument, NULL, 'm' },
		{ "output", required_argument, NULL, 'o' },
		SESSION_OPTIONS, HELP_OPTION, {}
	};
	int letter;

	*chosen = (struct record_options){
		.ring_pages = parse_ring_size(DEFAULT_RING_SIZE),
		.path = "perf.data",
	};
	while ((letter = next_option(argc, argv, options, usage)) >= 0) {
		switch (letter) {
		case 'c':
			chosen->period = parse_count(letter, optarg);
			break;
		case 'F':
			chosen->frequency = strcmp(optarg, "max") ? parse_count(letter, optarg) :
								    FASTEST;
			break;
		case 'm':
			chosen->ring_pages = parse_ring_size(optarg);
			break;
		case 'o':
			chosen->path = optarg;
			break;
		default:
			session_add_option(session, letter, optarg);
		}
	}
	if (chosen->period && chosen->frequency)
		fail("-c and -F both set how often to sample; give one of them");
	if (!*chosen->path || !strcmp(chosen->path, "-"))
		fail("cannot record to '%s'; name a file", chosen->path);
	session_finish_options(session, argv + optind);
}

static void limit_frequency(struct record_options *options, uint32_t fastest)
{
	if (!options->frequency)
		options->frequency = DEFAULT_FREQUENCY;
	if (options->frequency > fastest && options->frequency != FASTEST)
		notice("lowering the frequency to %u Hz, the most that there can be", fastest);
	if (options->frequency > fastest)
		options->frequency = fastest;
}

static bool try_configure(struct session *session, const struct record_options *options,
			  const char *instead)
{
	struct event_list *list = &session->events;
	struct configuration how = {
		.config = {
			.flags = PMUCTL_CONFIG_SIDEBAND,
			.sample_fields = RECORDED_FIELDS,
			.ring_pages = options->ring_pages,
		},
	};

	for (size_t i = 0; i < list->nr; i++) {
		list->events[i].period = options->period ? options->period : options->frequency;
		list->events[i].flags |= options->period ? 0 : PMUCTL_EVENT_FREQUENCY;
	}
	return configure_events(session, &how, instead);
}

static void configure(struct session *session, const struct record_options *options)
{
	if (!session->events.nr) {
		event_list_add(&session->events, "cycles");
		if (try_configure(session, options, "sampling cpu-clock instead of cycles"))
			return;
		event_list_add(&session->events, "cpu-clock");
	}
	try_configure(session, options, NULL);
}

static void add_existing(struct writer *writer, const struct session *session)
{
	bool kernel = false;

	for (size_t i = 0; i < session->events.nr; i++)
		kernel |= !(session->events.events[i].flags & PMUCTL_EVENT_NO_KERNEL);
	if (kernel)
		existing_add_kernel(writer);
	existing_add_tasks(writer, &session->target);
	writer_commit(writer);
	if (writer->error)
		fail_to_write(writer->path, writer->error);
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
			writer_add_record(writer, PERF_RECORD_LOST_SAMPLES, 0, &ledgers[i].nr_lost,
					  sizeof(ledgers[i].nr_lost), NULL, i + 1);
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

static void explain_gaps(const struct session *session, const struct rings *rings,
			 const struct pmuctl_ledger *sum)
{
	struct pmuctl_value *values = session_read(session);
	unsigned long long lost_sideband = rings_lost_sideband(rings);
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
	static struct session session;
	struct record_options options;
	struct pmuctl_ledger sum;
	struct writer writer;
	struct rings rings;
	bool running = true;

	parse_options(argc, argv, &session, &options);
	session_open(&session);
	limit_frequency(&options, session.device.info.max_sample_rate);
	configure(&session, &options);
	/* As in perf record, -t does not take in the thread's children. */
	session_attach(&session, 0);
	rings_open(&rings, &session.device);
	writer_open(&writer, options.path, &session.events);
	add_existing(&writer, &session);

	session_start(&session);
	writer_publish(&writer);
	while (!writer.error && (running = session_wait(&session)))
		rings_drain(&rings, &writer, session_clock());
	session_stop(&session);
	rings_drain(&rings, &writer, session_clock());
	sum = add_losses(&writer, &session);
	writer_close(&writer, argv);

	if (writer.error) {
		notice_write_error(writer.path, writer.error);
	} else {
		explain_gaps(&session, &rings, &sum);
		notice("wrote %llu samples to %s (%llu lost)", sum.nr_written, writer.path,
		       sum.nr_lost);
	}
	rings_close(&rings);
	pmuctl_close(session.device.monitor);

	/* Our failure is no reason to cut the command's own work short. */
	while (running && session.target.command)
		running = session_wait(&session);
	return writer.error ? EXIT_OUR_FAILURE : session.workload.status;
}
