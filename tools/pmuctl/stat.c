// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "commands.h"
#include "stat/caveats.h"
#include "stat/runs.h"
#include "stat/ticker.h"
#include "util/memory.h"

#define SOFTWARE_EVENTS "task-clock,context-switches,cpu-migrations,page-faults"
#define HARDWARE_EVENTS "cycles,instructions,branches,branch-misses"

/* What each -d adds, as in perf. */
static const char *const details[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

static void list_metrics(const struct stat_options *options)
{
	struct device device = {};
	bool has_module = !pmuctl_open(&device.monitor);

	pmuctl_close(device.monitor);
	if (has_module)
		device_open(&device);
	metrics_list(stdout, &options->metrics, has_module ? &device : NULL, options->style.json);
}

static struct metrics *add_events(const struct stat_options *options, struct session *session)
{
	const struct target *target = &session->target;
	struct cgroups *cgroups = &session->cgroups;
	bool one_cgroup_has_all = cgroups->assigned.nr == 1 &&
				  cgroups->nr_covered == session->events.nr;
	struct metrics *metrics;

	if (!session->events.nr && !options->metrics.names.nr)
		event_list_add(&session->events, SOFTWARE_EVENTS "," HARDWARE_EVENTS);
	for (size_t i = 0; i < options->detail && i < ARRAY_SIZE(details); i++)
		event_list_add(&session->events, details[i]);
	metrics = metrics_choose(&options->metrics, &session->device,
				 target->some_cpus ? &target->cpus : NULL, &session->events);
	if (one_cgroup_has_all && cgroups->nr_covered)
		cgroups->nr_covered = session->events.nr;
	return metrics;
}

static void configure(struct configuration *how, const struct stat_options *options,
		      struct session *session, bool has_defaults)
{
	const char *instead = has_defaults ? "counting software events only" : NULL;

	*how = (struct configuration){ .allow_missing = true };
	if (options->split == SPLIT_THREAD)
		how->config.flags |= PMUCTL_CONFIG_BY_TASK;
	ticker_configure(how, options, session);

	if (!configure_events(session, how, instead)) {
		event_list_add(&session->events, SOFTWARE_EVENTS);
		configure_events(session, how, NULL);
	}
	for (size_t i = 0; options->split == SPLIT_THREAD && i < session->events.nr; i++) {
		if (session->events.labels[i].is_shared)
			fail("%s counts a package or the like, and no thread's share of it; leave out --per-thread",
			     session->events.labels[i].name);
	}
}

static bool finish(struct results *results, const struct runs *runs, const char *absence)
{
	const struct stat_options *options = results->options;
	struct counts *counts = &runs->tally->counts;
	struct words caveats = {};
	bool written;

	if (!options->interval || options->summary)
		results_add_total(results, counts, &runs->elapsed);
	if (absence)
		words_addf(&caveats, "%s; use the software events of 'pmuctl list'", absence);
	if (runs->sets->nr > 1)
		words_addf(&caveats, "the events were counted in %zu sets, each in runs of its own; compare them only if the work is the same each time",
			   runs->sets->nr);
	stat_caveats_add(&caveats, counts, &options->style, runs->session->target.whole_cpus);
	written = results_close(results, &caveats);
	words_free(&caveats);
	return written;
}

/* Returns the exit status. */
static int measure(struct stat_options *options, struct session *session,
		   const struct metrics *metrics, const struct configuration *how)
{
	struct places places = {};
	struct results results;
	struct tally tally;
	struct sets sets;
	struct runs runs = { session, &how->config, &sets, &results, &tally };
	bool written;

	sets_init(&sets, session->events.nr);
	if (options->exact)
		sets_divide(&sets, &session->events, metrics, &how->config);
	if (options->split != SPLIT_NONE && options->split != SPLIT_THREAD)
		places_init(&places, options->split, session);
	tally_init(&tally, &session->events, options->split, &places);
	tally.unscaled = options->style.unscaled;
	tally.hides_zeros = session->target.all_tasks;
	results_open(&results, options, session, metrics);

	runs_make(&runs);
	written = finish(&results, &runs, how->absence);

	runs_free(&runs);
	tally_free(&tally);
	places_free(&places);
	sets_free(&sets);
	return written ? runs.status : EXIT_OUR_FAILURE;
}

int stat_main(int argc, char **argv)
{
	static struct stat_options options;
	static struct session session;
	struct configuration how;
	struct metrics *metrics;
	bool has_defaults;
	int status;

	stat_options_parse(&options, &session, argc, argv);
	if (metrics_want_list(&options.metrics)) {
		list_metrics(&options);
		return EXIT_SUCCESS;
	}
	has_defaults = !session.events.nr && !options.metrics.names.nr;
	session_open(&session);
	metrics = add_events(&options, &session);
	configure(&how, &options, &session, has_defaults);
	status = measure(&options, &session, metrics, &how);
	metrics_free(metrics);
	return status;
}
