// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "events/generic.h"
#include "metrics/recipe.h"
#include "util/memory.h"

#define MODIFIERS "ukhGHDeW"
/* Over all the alternatives that are tried, which could else take forever. */
#define MAX_EFFORT (16UL * FORMULA_MAX_STEPS)

struct expansion {
	struct recipe *recipe;
	const struct catalog *catalog;
	const struct metric_host *host;
	const struct core_kind *kind;	/* NULL if there are several, or none */
	const struct metric *open[FORMULA_MAX_DEPTH];
	size_t nr_open;
	size_t effort;
	bool is_hopeless;		/* so no other alternative is tried */
};

static char *expand_metric(struct expansion *expansion, const struct metric *metric);

static char *give_up(struct expansion *expansion, char *problem)
{
	expansion->recipe->is_broken = true;
	expansion->is_hopeless = true;
	return problem;
}

static char *tell_kinds_apart(struct expansion *expansion)
{
	expansion->is_hopeless = true;
	return copy_string("it differs between the kinds of core");
}

/* Makes "cycles:u" into "cpu_atom/cycles/u". A software event follows its group. */
static char *confine(const char *event, const struct core_kind *kind)
{
	const char *colon = strrchr(event, ':');
	bool has_modifiers = colon && !colon[1 + strspn(colon + 1, MODIFIERS)];
	size_t length = has_modifiers ? (size_t)(colon - event) : strlen(event);
	char *name = check_memory(strndup(event, length));
	struct pmuctl_event found;
	char *confined;

	if (!kind || strchr(event, '/') ||
	    (pmuctl_generic_find(name, &found) && found.type == PMUCTL_TYPE_SOFTWARE))
		confined = copy_string(event);
	else
		confined = format_string("%s/%s/%s", kind->name, name, has_modifiers ? colon + 1 : "");
	free(name);
	return confined;
}

static const char *modifiers_of(const char *event)
{
	return strrchr(event, '/') ?: strchrnul(event, ':');
}

bool recipe_same_event(const char *a, const char *b)
{
	if (strcasecmp(a, b) != 0)
		return false;
	for (size_t i = modifiers_of(a) - a; a[i]; i++) {
		if ((a[i] == 'h') != (b[i] == 'h'))
			return false;
	}
	return true;
}

static char *examine(const struct expansion *expansion, struct input *input)
{
	const struct metric_host *host = expansion->host;
	const struct core_kind *kind = expansion->recipe->kind;
	struct event_list list = {};
	uint32_t reason;
	char *problem = host->check(host, input->event, &list, &reason);

	if (!problem && (list.nr != 1 || strchr(input->event, '{')))
		problem = format_string("'%s' is not one event; quote each by itself",
					input->event);
	if (!problem) {
		input->is_software = list.events->type == PMUCTL_TYPE_SOFTWARE;
		input->is_made_user_only = host->is_user_only && !input->is_software &&
					   strcasecmp(list.labels->name, input->event) != 0;
		if (input->is_software)
			input->pmu = kind ? kind->pmu : 0;
		else if (list.labels->is_shared || host->nr_kinds > 1)
			input->pmu = list.events->pmu;
	}
	event_list_free(&list);
	return problem;
}

static char *bind_event(struct expansion *expansion, const char *name)
{
	struct recipe *recipe = expansion->recipe;
	struct input input = { confine(name, recipe->kind) };
	char *problem = NULL;
	size_t index = 0;

	while (index < recipe->nr_inputs &&
	       !recipe_same_event(recipe->inputs[index].event, input.event))
		index++;
	if (index == RECIPE_MAX_INPUTS)
		problem = give_up(expansion, format_string("it has more than %d events; use fewer",
							   RECIPE_MAX_INPUTS));
	else if (index == recipe->nr_inputs)
		problem = examine(expansion, &input);

	if (!problem && index == recipe->nr_inputs)
		recipe->inputs[recipe->nr_inputs++] = input;
	else
		free(input.event);
	formula_append(&recipe->formula, (struct step){ .kind = STEP_INPUT, .input = index });
	return problem;
}

static char *bind_slots(struct expansion *expansion)
{
	const struct core_kind *kind = expansion->kind;

	if (!kind && expansion->host->nr_kinds)
		return tell_kinds_apart(expansion);
	if (!kind || !kind->slots)
		return copy_string("the kernel does not tell this CPU's " NAME_SLOTS "; write the number into a metric of your own");
	formula_append(&expansion->recipe->formula,
		       (struct step){ .kind = STEP_NUMBER, .number = kind->slots });
	return NULL;
}

static char *check_use(struct expansion *expansion, const struct metric *metric)
{
	for (size_t i = 0; i < expansion->nr_open; i++) {
		if (expansion->open[i] == metric)
			return give_up(expansion, format_string("%s is defined by itself; if an event is meant, put it in quotes",
								metric->name));
	}
	if (expansion->nr_open == ARRAY_SIZE(expansion->open))
		return give_up(expansion,
			       copy_string("metrics are nested too deeply; use fewer levels"));
	return NULL;
}

/* Sets *used if the step is another metric, and leaves that to the caller. */
static char *expand_step(struct expansion *expansion, const struct step *step,
			 const struct metric **used)
{
	struct formula *formula = &expansion->recipe->formula;

	*used = NULL;
	if (formula->nr >= FORMULA_MAX_STEPS || ++expansion->effort > MAX_EFFORT)
		return give_up(expansion,
			       copy_string("it is too long with the metrics it uses; shorten it"));
	if (step->kind == STEP_QUOTED)
		return bind_event(expansion, step->name);
	if (step->kind != STEP_NAME) {
		formula_append(formula, *step);
		return NULL;
	}
	if (!strcasecmp(step->name, NAME_DURATION)) {
		formula_append(formula, (struct step){ .kind = STEP_DURATION });
		return NULL;
	}
	if (!strcasecmp(step->name, NAME_SLOTS))
		return bind_slots(expansion);
	*used = catalog_find(expansion->catalog, step->name);
	return *used ? check_use(expansion, *used) : bind_event(expansion, step->name);
}

/* A place in the built-in file would be of no use to the user. */
static char *locate(const struct metric *metric, const struct alternative *alternative,
		    const struct step *step, char *problem)
{
	char *located;

	if (!strcmp(metric->path, BUILT_IN_PATH))
		return problem;
	located = format_string("%s:%zu:%zu: %s", metric->path, alternative->line,
				alternative->column + step->offset, problem);
	free(problem);
	return located;
}

static void cut_back(struct recipe *recipe, size_t nr_steps, size_t nr_inputs)
{
	recipe->formula.nr = nr_steps;
	while (recipe->nr_inputs > nr_inputs)
		free(recipe->inputs[--recipe->nr_inputs].event);
}

/* NOLINTBEGIN(misc-no-recursion): check_use() bounds it */
static char *expand_alternative(struct expansion *expansion, const struct metric *metric,
				const struct alternative *alternative)
{
	struct recipe *recipe = expansion->recipe;
	size_t nr_steps = recipe->formula.nr, nr_inputs = recipe->nr_inputs;
	char *problem = NULL;

	for (size_t i = 0; !problem && i < alternative->formula.nr; i++) {
		const struct step *step = &alternative->formula.steps[i];
		const struct metric *used;

		problem = expand_step(expansion, step, &used);
		if (problem)
			problem = locate(metric, alternative, step, problem);
		else if (used)
			problem = expand_metric(expansion, used);
	}
	if (problem)
		cut_back(recipe, nr_steps, nr_inputs);
	return problem;
}

static char *explain_foreign(const struct expansion *expansion)
{
	expansion->recipe->is_foreign = true;
	if (!expansion->host->nr_kinds)
		return copy_string(NO_PMU_CAUSE "; see 'pmuctl info'");
	return format_string("it has no formula for this CPU, %s; add one with --metric-file",
			     (expansion->kind ? expansion->kind : expansion->host->kinds)->cpu_id);
}

/* Takes the first alternative that works. If none does, the first one's problem is told. */
static char *expand_metric(struct expansion *expansion, const struct metric *metric)
{
	const struct metric_host *host = expansion->host;
	uint64_t ours = expansion->kind ? 1ULL << (expansion->kind - host->kinds) :
					  metric_host_all_kinds(host);
	char *first_problem = NULL;

	for (size_t i = 0; i < metric->nr_alternatives; i++) {
		const struct alternative *alternative = &metric->alternatives[i];
		char *problem;

		if (alternative->machines && !(alternative->kinds & ours))
			continue;
		expansion->open[expansion->nr_open++] = metric;
		problem = alternative->machines && !expansion->kind ? tell_kinds_apart(expansion) :
			  expand_alternative(expansion, metric, alternative);
		expansion->nr_open--;

		if (!problem || expansion->is_hopeless) {
			free(first_problem);
			return problem;
		}
		if (first_problem)
			free(problem);
		else
			first_problem = problem;
	}
	return first_problem ? first_problem : explain_foreign(expansion);
}

/* NOLINTEND(misc-no-recursion) */

char *recipe_make(struct recipe *recipe, const struct catalog *catalog)
{
	const struct metric_host *host = catalog->machines.host;
	const struct metric *metric = recipe->metric;
	struct expansion expansion = {
		recipe, catalog, host, host->nr_kinds == 1 ? host->kinds : recipe->kind,
	};
	char *problem = expand_metric(&expansion, metric);

	if (problem || recipe->nr_inputs)
		return problem;
	return give_up(&expansion, format_string("%s:%zu:1: its formula has no event; use one, or choose a metric that uses this one",
						 metric->path, metric->line));
}

void recipe_free(struct recipe *recipe)
{
	cut_back(recipe, 0, 0);
	formula_free(&recipe->formula);
}
