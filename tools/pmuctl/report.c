// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>

#include "analysis/caveats.h"
#include "commands.h"
#include "output/flamegraph.h"
#include "output/folded.h"
#include "output/header.h"
#include "output/page.h"
#include "output/shares.h"
#include "output/shares_json.h"
#include "output/tabulation.h"
#include "util/memory.h"
#include "util/options.h"
#include "util/progress.h"

#define DEFAULT_BRANCH_LIMIT 0.5

enum {
	OPTION_FOLDED = FIRST_TABULATOR_OPTION,
	OPTION_FLAMEGRAPH,
	OPTION_HEADER,
	OPTION_HEADER_ONLY,
	OPTION_NO_CALL_GRAPH,
};

static const char usage[] =
	"usage: pmuctl report [OPTION]...\n\n"
	"Shows where each event of a recording went.\n\n"
	"  -i, --input FILE      perf.data by default\n"
	"  -e, --event NAMES     only these events\n"
	"  -s, --sort KEYS       of comm, pid, tid, cpu, dso, sym and srcline (" DEFAULT_SORT ")\n"
	"      --no-children     do not count what a function calls as its share\n"
	"  -g, --call-graph HOW  trees from the 'caller' down, from the 'callee' up, or\n"
	"                        'none'; and the least percentage, as in callee,2 (0.5)\n"
	"  -G, --inverted        the same as -g caller\n"
	"      --header          describe the recording first; --header-only stops there\n"
	"      --folded          print a line for each stack, as flame graph tools read\n"
	"      --flamegraph FILE write a flame graph, as one HTML page\n"
	READING_LETTERS_USAGE TABULATION_USAGE;

struct report {
	struct tabulation chosen;
	const char *path;
	const char *flamegraph;
	bool has_order, folded, header, header_only;

	struct recording recording;
	struct profile profile;
	struct words caveats;
};

static bool is_number(const char *word)
{
	return isdigit((unsigned char)*word) || *word == '.';
}

static void parse_call_graph_word(struct report *report, const char *word)
{
	static const char *const orders[] = {
		[TREE_NONE] = "none", [TREE_CALLER] = "caller", [TREE_CALLEE] = "callee",
	};
	struct layout *layout = &report->chosen.layout;

	for (enum tree_order order = 0; order < ARRAY_SIZE(orders); order++) {
		if (!strcasecmp(word, orders[order])) {
			layout->order = order;
			report->has_order = true;
			return;
		}
	}
	if (is_number(word))
		layout->branch_limit = layout_parse_percent("-g", word);
	else if (!strcasecmp(word, "folded"))
		fail("'%s' is not supported in -g; use --folded", word);
	else if (strcasecmp(word, "graph") != 0 && strcasecmp(word, "function") != 0 &&
		 strcasecmp(word, "percent") != 0)
		fail("'%s' is not supported in -g; give caller, callee or none, and perhaps a percentage",
		     word);
}

static void parse_call_graph(struct report *report, const char *text)
{
	char *list = copy_string(text), *rest;
	size_t nr_numbers = 0;

	for (char *word = strtok_r(list, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
		nr_numbers += is_number(word);
		if (nr_numbers > 1)
			fail("a limit on the number of branches ('%s') is not supported in -g; give the least percentage alone",
			     word);
		parse_call_graph_word(report, word);
	}
	free(list);
}

static void add_option(struct report *report, int letter, const char *value)
{
	switch (letter) {
	case 'i':
		report->path = value;
		break;
	case 'e':
		filter_add_names(&report->chosen.profile.filter.events, "--event", value);
		break;
	case 'g':
	case 'G':
		parse_call_graph(report, letter == 'G' ? "caller" : value ? value : "");
		break;
	case OPTION_NO_CALL_GRAPH:
		parse_call_graph(report, "none");
		break;
	case 'n':	/* the numbers of samples are always shown */
		break;
	case OPTION_FOLDED:
		report->folded = true;
		break;
	case OPTION_FLAMEGRAPH:
		report->flamegraph = value;
		break;
	case OPTION_HEADER_ONLY:
	case OPTION_HEADER:
		report->header = true;
		report->header_only |= letter == OPTION_HEADER_ONLY;
		break;
	default:
		tabulation_add_option(&report->chosen, letter, value);
	}
}

static void check_formats(const struct report *report)
{
	const struct tabulation *chosen = &report->chosen;
	bool is_csv = chosen->layout.separator;

	if (report->folded + chosen->json + is_csv > 1)
		fail("--folded, --json and -t each choose the format; give one of them");
	if (report->header && (report->folded || is_csv))
		fail("a header would spoil folded lines or CSV; ask for it apart, with --header-only");
	if (report->flamegraph && report->header_only)
		fail("--header-only reads no samples, so there is nothing to draw; leave it out");
	if (report->flamegraph && !strcmp(report->flamegraph, "-") &&
	    (report->folded || chosen->json || is_csv || report->header))
		fail("the page cannot share standard output; give --flamegraph a file");
	if (is_csv && report->has_order && chosen->layout.order != TREE_NONE)
		fail("CSV has no room for trees; leave out -g, or use --json or --folded");
}

static void parse_options(int argc, char **argv, struct report *report)
{
	static const struct option options[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "event", required_argument, NULL, 'e' },
		{ "call-graph", optional_argument, NULL, 'g' },
		{ "inverted", no_argument, NULL, 'G' },
		{ "show-nr-samples", no_argument, NULL, 'n' },
		{ "folded", no_argument, NULL, OPTION_FOLDED },
		{ "flamegraph", required_argument, NULL, OPTION_FLAMEGRAPH },
		{ "header", no_argument, NULL, OPTION_HEADER },
		{ "header-only", no_argument, NULL, OPTION_HEADER_ONLY },
		{ "no-call-graph", no_argument, NULL, OPTION_NO_CALL_GRAPH },
		{ "no-group", no_argument, NULL, OPTION_AS_IN_PERF },
		{ "stdio-color", required_argument, NULL, OPTION_AS_IN_PERF },
		READING_LETTERS, TABULATION_OPTIONS, HELP_OPTION, {}
	};
	struct tabulation *chosen = &report->chosen;
	int letter;

	report->path = "perf.data";
	chosen->default_keys = DEFAULT_SORT;
	chosen->children = true;
	chosen->layout.branch_limit = DEFAULT_BRANCH_LIMIT;
	while ((letter = next_option(argc, argv, options, usage)) >= 0)
		add_option(report, letter, optarg);
	if (optind < argc)
		fail("unexpected '%s'; name the recording with -i", argv[optind]);
	check_formats(report);
	tabulation_finish_options(chosen);

	if (!report->has_order && !chosen->layout.separator)
		chosen->layout.order = chosen->children ? TREE_CALLER : TREE_CALLEE;
	chosen->profile.no_chains = !chosen->children && chosen->layout.order == TREE_NONE &&
				    !report->folded && !report->flamegraph;
}

/* The weights of different events cannot be added, so folding takes the first. */
static void print_folded(struct report *report)
{
	const struct event_profile *first = NULL;

	for (size_t i = 0; i < report->profile.nr_events; i++) {
		const struct event_profile *event = &report->profile.events[i];

		if (!event->nr_samples)
			continue;
		if (first) {
			words_addf(&report->caveats, "these lines are for %s; fold %s with -e",
				   first->name, event->name);
		} else {
			folded_print(stdout, event);
			first = event;
		}
	}
}

/* CSV has one set of columns for all events. */
static bool shows_children(const struct report *report, const struct event_profile *event)
{
	bool any = event->has_chains;

	for (size_t i = 0; report->chosen.layout.separator && i < report->profile.nr_events; i++)
		any |= report->profile.events[i].has_chains;
	return report->chosen.children && any;
}

/* With an array, they go there instead. */
static void print_tables(const struct report *report, json_t *array)
{
	const struct tabulation *chosen = &report->chosen;
	size_t nr_printed = 0;

	for (size_t i = 0; i < report->profile.nr_events; i++) {
		const struct event_profile *event = &report->profile.events[i];
		struct table table;

		if (array ? !event->is_wanted : !event->nr_total)
			continue;
		progress_begin("summing", report->path);
		table_make(&table, event, &chosen->profile.keys, shows_children(report, event));
		progress_end();
		if (array)
			json_push(array, shares_to_json(&table, &chosen->layout));
		else
			shares_print(stdout, &table, &chosen->layout, !nr_printed++);
		table_free(&table);
	}
}

static void print_json(const struct report *report)
{
	json_t *document = json_object(), *events = json_array();

	print_tables(report, events);
	json_put(document, "recording", header_to_json(&report->recording));
	json_put(document, "caveats", to_json_words(&report->caveats));
	if (!report->header_only) {
		json_put(document, "lost_sideband", to_json_count(report->profile.lost_sideband));
		json_put(document, "throttles", to_json_count(report->profile.nr_throttles));
		json_put(document, "events", json_incref(events));
	}
	json_decref(events);
	json_print(stdout, document);
}

static void write_flamegraph(const struct report *report)
{
	FILE *file = page_create(report->flamegraph);

	flamegraph_write(file, &report->profile, basename(report->path), &report->caveats);
	page_finish(file, report->flamegraph);
}

int report_main(int argc, char **argv)
{
	static struct report report;

	parse_options(argc, argv, &report);
	recording_open(&report.recording, report.path);
	reading_check(&report.chosen.profile, &report.recording);
	if (report.header_only) {
		caveats_of_recording(&report.caveats, &report.recording);
	} else {
		profile_load(&report.profile, &report.recording, &report.chosen.profile);
		caveats_of_profile(&report.caveats, &report.profile);
	}

	if (report.flamegraph)
		write_flamegraph(&report);
	if (report.header && !report.chosen.json)
		header_print(stdout, &report.recording);
	if (report.chosen.json)
		print_json(&report);
	else if (report.folded)
		print_folded(&report);
	else if (!report.flamegraph || report.chosen.layout.separator)
		print_tables(&report, NULL);
	caveats_print(&report.caveats);
	return EXIT_SUCCESS;
}
