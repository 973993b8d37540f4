// SPDX-License-Identifier: GPL-2.0-only
/* Takes any bytes for a recording, through everything that reads one. */
#include <stdlib.h>

#include "analysis/caveats.h"
#include "fuzzer.h"
#include "output/changes.h"
#include "output/flamegraph.h"
#include "output/folded.h"
#include "output/header.h"
#include "output/shares.h"
#include "output/shares_json.h"
#include "output/sideband.h"

static void show_event(FILE *out, const struct event_profile *event, size_t variant)
{
	const struct keys *keys = &event->profile->options->keys;
	struct layout layout = { variant & 1 ? "," : NULL, TREE_CALLER + !(variant & 2) };
	struct keys by_function = { { SORT_SYM }, 1 };
	struct comparison comparison;
	struct table table;

	/* Without a limit, the trees of a deep chain are rightly quadratic. */
	layout.max_rows = 8;
	table_make(&table, event, keys, variant & 4);
	shares_print(out, &table, &layout, true);
	json_print(out, shares_to_json(&table, &layout));
	table_free(&table);
	folded_print(out, event);

	comparison_make(&comparison, event, event->profile->events, &by_function, variant & 4);
	changes_print(out, &comparison, &layout, true);
	json_print(out, changes_to_json(&comparison, &layout));
	comparison_free(&comparison);
}

static void print_record(const struct record *record, void *context)
{
	struct sample_printer *printer = context;

	machine_apply(printer->machine, record);
	if (record->header.type == PERF_RECORD_SAMPLE)
		samples_print(printer, record);
	else
		sideband_print(printer, record, SIDEBAND_TASKS | SIDEBAND_MAPS | SIDEBAND_LOSSES);
}

static void show_samples(FILE *out, struct profile *profile)
{
	struct sample_printer *printer =
		samples_open(out, &profile->machine, profile->options, &(struct sample_format){});

	replay_run(&profile->machine.recording->replay, print_record, printer);
	samples_close(printer);
}

static void show(FILE *out, const struct recording *recording, size_t variant)
{
	/* A recording's paths lead only to the programs that were made for it. */
	struct profile_options options = { .names.symfs = "root" };
	struct words caveats = {};
	struct profile profile;

	keys_parse(&options.keys, variant & 8 ? "pid,tid,cpu,srcline" : DEFAULT_SORT);
	header_print(out, recording);
	json_print(out, header_to_json(recording));
	profile_load(&profile, recording, &options);
	caveats_of_profile(&caveats, &profile);
	for (size_t i = 0; i < profile.nr_events; i++)
		show_event(out, &profile.events[i], variant);
	flamegraph_write(out, &profile, recording->path, &caveats);
	show_samples(out, &profile);
	words_free(&caveats);
	profile_free(&profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static FILE *out;
	struct recording recording;

	if (!out)
		out = fopen("/dev/null", "we");
	if (!recording_parse(&recording, "input", bytes, size)) {
		/* Or each input would have the running kernel's symbols read. */
		recording.provenance.release = "another";
		/* That part of the header has no other use. */
		show(out, &recording, bytes[offsetof(struct file_header, event_types)]);
	}
	recording_close(&recording);
	return 0;
}
