// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "measure/configure.h"
#include "measure/options.h"
#include "measure/refusal.h"
#include "output/counts.h"
#include "output/csv.h"
#include "output/file.h"
#include "util/message.h"

#define SOFTWARE_EVENTS "task-clock,context-switches,cpu-migrations,page-faults"
#define HARDWARE_EVENTS "cycles,instructions,branches,branch-misses"

static const char usage[] =
	"usage: pmuctl stat [OPTION]... [--] [COMMAND [ARGUMENT]...]\n\n"
	"Counts events until COMMAND exits, or else until Ctrl-C.\n\n"
	"  -e, --event EVENTS    such as cycles:u,instructions; see 'pmuctl list'\n"
	SESSION_USAGE
	"      --for-each-cgroup NAMES\n"
	"                        all the events in each; regular expressions will do\n"
	"      --affinity        visit each CPU instead of interrupting it\n"
	"  -x, --field-separator SEP\n"
	"                        print perf's CSV columns\n"
	"  -o, --output FILE     print there, and not on standard error\n";

enum {
	OPTION_FOR_EACH_CGROUP = FIRST_OWN_OPTION,
	OPTION_AFFINITY,
};

struct stat_options {
	const char *separator;
	const char *path;
};

static void parse_options(int argc, char **argv, struct session *session,
			  struct stat_options *chosen)
{
	static const struct option options[] = {
		{ "for-each-cgroup", required_argument, NULL, OPTION_FOR_EACH_CGROUP },
		{ "affinity", no_argument, NULL, OPTION_AFFINITY },
		{ "field-separator", required_argument, NULL, 'x' },
		{ "output", required_argument, NULL, 'o' },
		SESSION_OPTIONS, HELP_OPTION, {}
	};
	int letter;

	while ((letter = next_option(argc, argv, options, usage)) >= 0) {
		switch (letter) {
		case OPTION_FOR_EACH_CGROUP:
			words_split(&session->cgroups.each, optarg);
			break;
		case OPTION_AFFINITY:
			session->by_affinity = true;
			break;
		case 'x':
			chosen->separator = csv_parse_separator(optarg);
			break;
		case 'o':
			chosen->path = strcmp(optarg, "-") ? optarg : NULL;
			break;
		default:
			session_add_option(session, letter, optarg);
		}
	}
	session_finish_options(session, argv + optind);
	if (chosen->separator && !chosen->path)
		notice_as_comments();
}

/* Returns why hardware events are not supported, if it is not for each one's own sake. */
static const char *configure(struct session *session)
{
	struct configuration how = { .allow_missing = true };
	const char *instead = NULL;

	if (!session->events.nr) {
		event_list_add(&session->events, SOFTWARE_EVENTS "," HARDWARE_EVENTS);
		instead = "counting software events only";
	}
	if (!configure_events(session, &how, instead)) {
		event_list_add(&session->events, SOFTWARE_EVENTS);
		configure_events(session, &how, NULL);
	}
	return how.absence;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void print_results(FILE *file, const struct session *session,
			  const struct counts *counts, const char *separator)
{
	const struct target *target = &session->target;
	const struct rusage *used = &session->workload.usage;

	if (separator) {
		counts_print_csv(file, counts, separator);
		return;
	}

	fputs("\n Performance counter stats for ", file);
	target_print(file, target);
	fputs(":\n\n", file);
	counts_print_table(file, counts);
	fprintf(file, "\n%18.9f seconds time elapsed\n\n", (double)counts->elapsed / 1e9);
	if (target_is_command(target))
		fprintf(file, "%18.9f seconds user\n%18.9f seconds sys\n\n",
			seconds(used->ru_utime), seconds(used->ru_stime));
}

/* The lines show each value's state; this gives the reasons. CSV stays bare. */
static void explain_states(const struct counts *counts, const char *absence, bool whole_cpus)
{
	bool scaled = false, starved = false, evicted = false, incomplete = false, spoiled = false;

	for (size_t i = 0; i < counts->list->nr; i++) {
		const struct pmuctl_value *value = &counts->values[i];
		const struct event_label *label = &counts->list->labels[i];

		if (value->state == PMUCTL_STATE_EVICTED)
			evicted = true;
		else if (value->time_running)
			scaled |= value->time_running < value->time_enabled;
		else
			starved |= value->time_enabled > 0;
		if (value->state == PMUCTL_STATE_INCOMPLETE && label->is_shared)
			notice("%s is incomplete, as all the CPUs that share one count were offline; keep one of each package, or the like, online",
			       label->name);
		incomplete |= value->state == PMUCTL_STATE_INCOMPLETE && !label->is_shared;
		if (label->is_shared && !whole_cpus)
			notice("%s counts all that the machine did meanwhile, not the target alone",
			       label->name);
		spoiled |= value->state == PMUCTL_STATE_SPOILED;
	}
	if (absence)
		notice("%s; use the software events of 'pmuctl list'", absence);
	if (spoiled)
		notice("some counts are spoiled: " SPOILED_MESSAGE);
	if (scaled)
		notice("events took turns on the counters, so a count below 100%% is an estimate; for exact ones, use fewer events or pin some with :D");
	if (starved)
		notice("some events never had a turn; measure for longer, shorten --rotate, or use fewer or unpinned events");
	if (evicted)
		notice("some pinned events were evicted: " EVICTED_MESSAGE);
	if (incomplete)
		notice_incomplete(whole_cpus);
}

int stat_main(int argc, char **argv)
{
	static struct session session;
	struct stat_options options = {};
	struct pmuctl_value *values;
	struct output_file output;
	struct counts counts;
	const char *absence;
	bool saved = false;

	parse_options(argc, argv, &session, &options);
	session_open(&session);
	absence = configure(&session);
	session_attach(&session, PMUCTL_TASK_INHERIT);
	if (options.path)
		output_file_open(&output, options.path);

	session_start(&session);
	while (session_wait(&session))
		;
	session_stop(&session);
	values = session_read(&session);
	pmuctl_close(session.device.monitor);

	counts = (struct counts){ &session.events, values, session.elapsed };
	if (options.path) {
		output_file_begin(&output);
		print_results(output.stream, &session, &counts, options.separator);
		saved = output_file_close(&output);
	}
	/* The run may have been long, so a failure to save must not lose it. */
	if (!saved)
		print_results(stderr, &session, &counts, options.separator);
	if (saved || !options.separator)
		explain_states(&counts, absence, session.target.whole_cpus);
	free(values);

	if (options.path ? !saved : ferror(stderr))
		return EXIT_OUR_FAILURE;
	return session.workload.status;
}
