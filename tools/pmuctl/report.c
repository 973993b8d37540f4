// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "commands.h"
#include "output/shares.h"
#include "util/message.h"
#include "util/options.h"

enum { OPTION_FOLDED = SCHAR_MAX + 1, OPTION_STDIO };

static const char usage[] =
	"usage: pmuctl report [OPTION]...\n\n"
	"Shows a recording's functions by their share of each event.\n\n"
	"  -i, --input FILE      perf.data by default\n"
	"      --folded          lines of 'command;function weight', for flame graphs\n"
	"      --stdio           accepted as in perf; the output is always plain\n";

static void explain_gaps(const struct profile *profile)
{
	const char *path = profile->recording.path;
	uint64_t nr_samples = 0, nr_lost = 0;

	for (size_t i = 0; i < profile->nr_tables; i++) {
		nr_samples += profile->tables[i].nr_samples;
		nr_lost += profile->tables[i].nr_lost;
	}
	if (!profile->whole)
		notice("%s is unfinished or damaged; this shows the part that can be read", path);
	if (!nr_samples)
		notice("%s has no samples; record for longer, or with a higher -F", path);
	if (nr_lost)
		notice("%" PRIu64 " samples were lost, so the shares may be skewed; record with a larger -m",
		       nr_lost);
	if (profile->lost_sideband)
		notice("%" PRIu64 " records of names and mappings were lost, so names may be missing or wrong; record with a larger -m",
		       profile->lost_sideband);
	if (profile->nr_throttles)
		notice("sampling was throttled %" PRIu64 " times, so the shares may be skewed; sample less often",
		       profile->nr_throttles);
}

/* The weights of different events cannot be added, so folding takes the first. */
static void print_profile(const struct profile *profile, bool folded)
{
	const struct profile_table *first = NULL;

	for (size_t i = 0; i < profile->nr_tables; i++) {
		const struct profile_table *table = &profile->tables[i];

		if (!table->nr_samples)
			continue;
		if (!folded) {
			fputs(first ? "\n" : "", stdout);
			shares_print_table(stdout, table);
		} else if (!first) {
			shares_print_folded(stdout, table);
		} else {
			notice("these lines are for %s; record %s alone to fold it", first->event,
			       table->event);
		}
		first = first ? first : table;
	}
}

int report_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "folded", no_argument, NULL, OPTION_FOLDED },
		{ "stdio", no_argument, NULL, OPTION_STDIO },
		HELP_OPTION, {}
	};
	const char *path = "perf.data";
	struct profile profile;
	bool folded = false;
	int letter;

	while ((letter = next_option(argc, argv, options, usage)) >= 0) {
		if (letter == 'i')
			path = optarg;
		folded |= letter == OPTION_FOLDED;
	}
	expect_no_operands(argc, argv);

	profile_load(&profile, path);
	print_profile(&profile, folded);
	fflush(stdout);
	explain_gaps(&profile);
	profile_free(&profile);
	return EXIT_SUCCESS;
}
