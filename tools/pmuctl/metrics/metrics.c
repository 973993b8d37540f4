// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libpmuctl/self.h>

#include "events/names.h"
#include "events/nearest.h"
#include "metrics/metrics.h"
#include "metrics/plan.h"
#include "util/memory.h"

#define SEE_LIST "see 'pmuctl stat -M list'"

struct metrics {
	struct catalog catalog;
	struct plan plan;
	size_t nr_events;	/* in the list, before it is copied for cgroups */
};

static void split_names(struct words *names, const struct metric_options *options)
{
	for (size_t i = 0; i < options->names.nr; i++) {
		char *copy = copy_string(options->names.words[i]), *rest = copy;

		for (char *name; (name = strsep(&rest, BLANKS ","));) {
			if (*name)
				words_add(names, name);
		}
		free(copy);
	}
}

bool metrics_want_list(const struct metric_options *options)
{
	struct words names = {};
	bool wanted = false;

	split_names(&names, options);
	for (size_t i = 0; i < names.nr; i++)
		wanted |= !strcasecmp(names.words[i], NAME_LIST);
	words_free(&names);
	return wanted;
}

static void offer_all(struct pmuctl_nearest *nearest, const struct words *names)
{
	for (size_t i = 0; i < names->nr; i++)
		pmuctl_nearest_offer(nearest, names->words[i]);
}

static char *explain_unknown(const struct catalog *catalog, const char *name)
{
	struct pmuctl_nearest nearest = { name };

	for (size_t i = 0; i < catalog->nr; i++) {
		const struct metric *metric = &catalog->metrics[i];

		if (metric_is_part(metric))
			continue;
		pmuctl_nearest_offer(&nearest, metric->name);
		offer_all(&nearest, &metric->aliases);
		offer_all(&nearest, &metric->groups);
	}
	return format_string("unknown metric '%s'; %s", name,
			     pmuctl_nearest_advice(&nearest, SEE_LIST));
}

/* Takes over the reason. */
static char *refuse(const char *name, char *reason)
{
	char *problem = format_string("cannot measure %s: %s", name, reason);

	free(reason);
	return problem;
}

/* A group gives those of its metrics that this machine has, if there are any. */
static char *choose_group(struct plan *plan, const char *group)
{
	const struct catalog *catalog = plan->catalog;
	char *first_reason = NULL;
	bool has_any = false;

	for (size_t i = 0; i < catalog->nr; i++) {
		const struct metric *metric = &catalog->metrics[i];
		enum shortfall shortfall;
		char *reason;

		if (!metric_is_in(metric, group))
			continue;
		reason = plan_add(plan, metric, &shortfall);
		has_any |= !reason;
		if (reason && shortfall == SHORTFALL_MISTAKE) {
			free(first_reason);
			return refuse(metric->name, reason);
		}
		if (reason && shortfall == SHORTFALL_EVENTS)
			words_addf(&plan->remarks, "leaving out %s: %s", metric->name, reason);
		if (first_reason)
			free(reason);
		else
			first_reason = reason;
	}
	if (!has_any)
		return first_reason ? refuse(group, first_reason) : explain_unknown(catalog, group);
	free(first_reason);
	return NULL;
}

static char *choose(struct plan *plan, const char *name)
{
	const struct metric *metric = catalog_find(plan->catalog, name);
	enum shortfall shortfall;
	char *reason;

	if (!metric)
		return choose_group(plan, name);
	reason = plan_add(plan, metric, &shortfall);
	return reason ? refuse(metric->name, reason) : NULL;
}

char *metrics_choose_for(struct metrics **chosen, const struct metric_options *options,
			 const struct metric_host *host, struct event_list *list)
{
	struct metrics *metrics = allocate(1, sizeof(*metrics));
	struct words names = {};
	char *problem;

	metrics->catalog.machines.host = host;
	metrics->plan.catalog = &metrics->catalog;
	split_names(&names, options);
	problem = names.nr ? catalog_load(&metrics->catalog, &options->files) :
			     copy_string("-M names no metric; " SEE_LIST);
	for (size_t i = 0; !problem && i < names.nr; i++)
		problem = choose(&metrics->plan, names.words[i]);
	words_free(&names);
	if (!problem)
		problem = plan_add_events(&metrics->plan, list);
	metrics->nr_events = list->nr;

	if (problem)
		metrics_free(metrics);
	*chosen = problem ? NULL : metrics;
	return problem;
}

struct metrics *metrics_choose(const struct metric_options *options, const struct device *device,
			       const struct cpus *cpus, struct event_list *list)
{
	struct metrics *metrics;
	struct metric_host host;
	char *problem;

	if (!options->names.nr && options->files.nr)
		fail("--metric-file only defines metrics; choose some with -M, or see them with -M list");
	if (!options->names.nr)
		return NULL;
	metric_host_init(&host, device, cpus);
	problem = metrics_choose_for(&metrics, options, &host, list);
	metric_host_free(&host);
	if (problem)
		fail("%s", problem);
	for (size_t i = 0; i < metrics->plan.remarks.nr; i++)
		notice("%s", metrics->plan.remarks.words[i]);
	return metrics;
}

size_t metrics_count(const struct metrics *metrics, const struct event_list *list)
{
	return metrics ? list->nr / metrics->nr_events * metrics->plan.nr_metrics : 0;
}

/* In the unit in which stat shows it. */
static double amount_of(const struct event_list *list, size_t index,
			const struct pmuctl_value *value)
{
	const struct pmuctl_event *event = &list->events[index];
	double count = (double)(value->time_running < value->time_enabled ? value->estimate :
									    value->count);

	if (pmuctl_state_worst(value->state, PMUCTL_STATE_INCOMPLETE) != PMUCTL_STATE_INCOMPLETE)
		return NAN;
	if (event_is_clock(event->type, event->config))
		return count / 1e6;
	return list->labels[index].scale > 0 ? count * list->labels[index].scale : count;
}

static double coverage_of(const struct pmuctl_value *value)
{
	return value->time_enabled ? (double)value->time_running / (double)value->time_enabled : 1;
}

static bool is_worse(const struct pmuctl_value *value, const struct pmuctl_value *than)
{
	if (value->state != than->state)
		return pmuctl_state_worst(than->state, value->state) == value->state;
	return coverage_of(value) < coverage_of(than);
}

struct metric_result metrics_evaluate(const struct metrics *metrics, size_t index,
				      const struct event_list *list,
				      const struct pmuctl_value *row, uint64_t elapsed)
{
	const struct plan *plan = &metrics->plan;
	const struct planned *planned = &plan->metrics[index % plan->nr_metrics];
	const struct metric *metric = planned->recipe.metric;
	size_t copy = index / plan->nr_metrics * metrics->nr_events, worst = 0;
	double inputs[RECIPE_MAX_INPUTS];

	for (size_t i = 0; i < planned->recipe.nr_inputs; i++) {
		const struct seat *seat = &planned->seats[i];
		size_t event = copy + plan->groups[seat->group].first + seat->member;

		inputs[i] = amount_of(list, event, &row[event]);
		if (!i || is_worse(&row[event], &row[worst]))
			worst = event;
	}
	return (struct metric_result){
		.name = planned->name,
		.unit = metric->unit ? metric->unit : "",
		.cgroup = list->labels[worst].cgroup,
		.value = formula_evaluate(&planned->recipe.formula, inputs, (double)elapsed / 1e9),
		.decimals = metric->decimals,
		.state = row[worst].state,
		.event = worst,
	};
}

void metrics_free(struct metrics *metrics)
{
	if (!metrics)
		return;
	plan_free(&metrics->plan);
	catalog_free(&metrics->catalog);
	free(metrics);
}
