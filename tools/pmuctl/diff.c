// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "analysis/caveats.h"
#include "commands.h"
#include "output/changes.h"
#include "output/header.h"
#include "output/tabulation.h"
#include "util/memory.h"
#include "util/options.h"

#define OPTION_CPU FIRST_TABULATOR_OPTION

static const char usage[] =
	"usage: pmuctl diff [OPTION]... [BEFORE [AFTER]]\n\n"
	"Shows what changed between two recordings, in cost and in share. They are\n"
	"perf.data.old and perf.data by default.\n\n"
	"  -s, --sort KEYS       of comm, dso, sym and srcline (dso,sym)\n"
	"      --children        count what a function calls as its own\n"
	"  -C, --comms NAMES     only these commands\n"
	"      --cpu CPUS        only these CPUs, such as 0,2-5\n"
	TABULATION_USAGE;

struct diff {
	struct tabulation chosen;
	const char *paths[NR_SIDES];
	struct recording recordings[NR_SIDES];
	struct profile profiles[NR_SIDES];
	struct words caveats;
};

/* The letters are perf diff's, which are not perf report's. */
static void add_option(struct tabulation *chosen, int letter, const char *value)
{
	switch (letter) {
	case 'c':
		fail("-c, perf's --compute, is not supported; the table has both differences and ratios, and commands are chosen with -C");
	case 'C':
		tabulation_add_option(chosen, 'c', value);
		break;
	case OPTION_CPU:
		tabulation_add_option(chosen, 'C', value);
		break;
	default:
		tabulation_add_option(chosen, letter, value);
	}
}

static void parse_options(int argc, char **argv, struct diff *diff)
{
	static const struct option options[] = {
		{ "compute", required_argument, NULL, 'c' },
		{ "comms", required_argument, NULL, 'C' },
		{ "cpu", required_argument, NULL, OPTION_CPU },
		TABULATION_OPTIONS, HELP_OPTION, {}
	};
	struct tabulation *chosen = &diff->chosen;
	const struct keys *keys = &chosen->profile.keys;
	size_t nr_paths = 0;

	chosen->default_keys = "dso,sym";
	while (optind < argc) {
		int letter = next_option(argc, argv, options, usage);

		if (letter >= 0)
			add_option(chosen, letter, optarg);
		else if (nr_paths < NR_SIDES && optind < argc)
			diff->paths[nr_paths++] = argv[optind++];
		else
			expect_no_operands(argc, argv);
	}
	tabulation_finish_options(chosen);
	if (keys_have(keys, SORT_PID) || keys_have(keys, SORT_TID) || keys_have(keys, SORT_CPU))
		fail("pids, tids and CPUs differ from run to run; sort by comm, dso, sym or srcline");
	chosen->profile.no_chains = !chosen->children;
}

/* The first of the later recording's that is in the same unit, and still free; or -1. */
static ssize_t find_partner(const struct diff *diff, size_t index, const bool *taken, bool by_name)
{
	const struct recorded_event *event = &diff->recordings[BEFORE].events.events[index];
	const struct recorded_events *after = &diff->recordings[AFTER].events;

	for (size_t i = 0; i < after->nr; i++) {
		if (!taken[i] && comparison_is_fair(&event->attr, &after->events[i].attr) &&
		    (!by_name || !strcmp(event->name, after->events[i].name)))
			return (ssize_t)i;
	}
	return -1;
}

/* Namesakes come first, since only its name tells an event's cgroup. The result is to free. */
static ssize_t *pair_events(const struct diff *diff, bool *taken)
{
	size_t nr = diff->recordings[BEFORE].events.nr;
	ssize_t *partners = allocate(nr, sizeof(*partners));

	for (int by_name = 1; by_name >= 0; by_name--) {
		for (size_t i = 0; i < nr; i++) {
			if (by_name || partners[i] < 0)
				partners[i] = find_partner(diff, i, taken, by_name);
			if (partners[i] >= 0)
				taken[partners[i]] = true;
		}
	}
	return partners;
}

static void note_alone(struct diff *diff, enum side side, const struct event_profile *event)
{
	if (event->nr_total)
		words_addf(&diff->caveats,
			   "only %s has %s, so it is left out; record the same events in both",
			   diff->paths[side], event->name);
}

static void compare(struct diff *diff, const struct event_profile *before,
		    const struct event_profile *after, json_t *events, bool is_first)
{
	const struct tabulation *chosen = &diff->chosen;
	struct comparison comparison;

	if (chosen->children && !(before->has_chains && after->has_chains))
		fail("--children needs call chains in both recordings; record them with -g");
	if (strcmp(strchrnul(before->name, '@'), strchrnul(after->name, '@')) != 0)
		words_addf(&diff->caveats, "%s is compared with %s, which is not of its cgroup",
			   before->name, after->name);
	comparison_make(&comparison, before, after, &chosen->profile.keys, chosen->children);
	if (chosen->json)
		json_push(events, changes_to_json(&comparison, &chosen->layout));
	else
		changes_print(stdout, &comparison, &chosen->layout, is_first);
	comparison_free(&comparison);
}

static void compare_all(struct diff *diff, json_t *events)
{
	const struct profile *before = &diff->profiles[BEFORE], *after = &diff->profiles[AFTER];
	bool *taken = allocate(after->nr_events, sizeof(*taken));
	ssize_t *partners = pair_events(diff, taken);
	size_t nr_pairs = 0, nr_shown = 0;

	for (size_t i = 0; i < before->nr_events; i++) {
		const struct event_profile *event = &before->events[i];
		ssize_t partner = partners[i];

		if (partner < 0) {
			note_alone(diff, BEFORE, event);
			continue;
		}
		nr_pairs += !event_is_dummy(&before->recorded->events[i].attr);
		if (event->nr_total || after->events[partner].nr_total)
			compare(diff, event, &after->events[partner], events, !nr_shown++);
	}
	for (size_t i = 0; i < after->nr_events; i++) {
		if (!taken[i])
			note_alone(diff, AFTER, &after->events[i]);
	}
	free(partners);
	free(taken);
	if (!nr_pairs)
		fail("%s has %s and %s has %s, which cannot be compared; record the same event in both",
		     diff->paths[BEFORE], before->events[0].name, diff->paths[AFTER],
		     after->events[0].name);
}

/* What they say of losses and chains would not tell which file is meant. */
static void add_caveats(struct diff *diff, enum side side)
{
	struct words own = {};

	caveats_of_profile(&own, &diff->profiles[side]);
	for (size_t i = 0; i < own.nr; i++)
		words_addf(&diff->caveats, "%s: %s", side == BEFORE ? "before" : "after",
			   own.words[i]);
	words_free(&own);
}

int diff_main(int argc, char **argv)
{
	static struct diff diff = { .paths = { "perf.data.old", "perf.data" } };
	json_t *document, *events;

	parse_options(argc, argv, &diff);
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		recording_open(&diff.recordings[side], diff.paths[side]);
		reading_check(&diff.chosen.profile, &diff.recordings[side]);
	}
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		profile_load(&diff.profiles[side], &diff.recordings[side], &diff.chosen.profile);
		add_caveats(&diff, side);
	}

	events = diff.chosen.json ? json_array() : NULL;
	compare_all(&diff, events);
	if (diff.chosen.json) {
		document = json_object();
		json_put(document, "before", header_to_json(&diff.recordings[BEFORE]));
		json_put(document, "after", header_to_json(&diff.recordings[AFTER]));
		json_put(document, "caveats", to_json_words(&diff.caveats));
		json_put(document, "events", events);
		json_print(stdout, document);
	}
	caveats_print(&diff.caveats);
	return EXIT_SUCCESS;
}
