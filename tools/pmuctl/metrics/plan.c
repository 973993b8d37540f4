// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "metrics/plan.h"
#include "util/memory.h"

static char *spell_group(const struct words *events)
{
	size_t size;
	char *text;
	FILE *file = check_memory(open_memstream(&text, &size));

	for (size_t i = 0; i < events->nr; i++)
		fprintf(file, "%c%s", i ? ',' : '{', events->words[i]);
	fputc('}', file);
	return check_memory(fclose(file) ? NULL : text);
}

static char *check_group(const struct plan *plan, const struct words *events,
			 struct event_list *list, uint32_t *reason)
{
	const struct metric_host *host = plan->catalog->machines.host;
	char *text = spell_group(events), *problem = host->check(host, text, list, reason);

	free(text);
	return problem;
}

static char *try_group(const struct plan *plan, const struct words *events, uint32_t *reason)
{
	struct event_list list = {};
	char *problem = check_group(plan, events, &list, reason);

	event_list_free(&list);
	return problem;
}

/* Returns its index, or events->nr. */
static size_t find_member(const struct words *events, const char *event)
{
	size_t index = 0;

	while (index < events->nr && !recipe_same_event(events->words[index], event))
		index++;
	return index;
}

/* Only groups with an event in common are joined: that saves a counter, and often all turns. */
static bool join(const struct plan *plan, struct event_group *group,
		 const struct event_group *wanted)
{
	struct words *events = &group->events;
	size_t nr_before = events->nr;
	char *problem = NULL;
	uint32_t reason;
	bool joins;

	if (group->pmu != wanted->pmu || group->is_software != wanted->is_software)
		return false;
	for (size_t i = 0; i < wanted->events.nr; i++) {
		if (find_member(events, wanted->events.words[i]) == events->nr)
			words_add(events, wanted->events.words[i]);
	}
	joins = events->nr < nr_before + wanted->events.nr;
	if (joins && events->nr > nr_before)
		problem = try_group(plan, events, &reason);
	joins &= !problem;
	free(problem);
	while (!joins && events->nr > nr_before)
		free(events->words[--events->nr]);
	return joins;
}

/* Inputs are sets, with bit n for the recipe's input n. */
static struct event_group gather(const struct recipe *recipe, uint64_t inputs)
{
	struct event_group group = { .is_software = true };

	for (size_t i = 0; i < recipe->nr_inputs; i++) {
		if (!(inputs >> i & 1))
			continue;
		words_add(&group.events, recipe->inputs[i].event);
		group.pmu = recipe->inputs[i].pmu;
		group.is_software &= recipe->inputs[i].is_software;
	}
	return group;
}

/* Those on the same PMU as this one; or none, if an earlier one is among them. */
static uint64_t inputs_led_by(const struct recipe *recipe, size_t leader)
{
	uint64_t inputs = 0;

	for (size_t i = 0; i < recipe->nr_inputs; i++) {
		if (recipe->inputs[i].pmu != recipe->inputs[leader].pmu)
			continue;
		if (i < leader)
			return 0;
		inputs |= 1ULL << i;
	}
	return inputs;
}

static void seat(struct plan *plan, struct planned *planned, uint64_t inputs)
{
	const struct recipe *recipe = &planned->recipe;
	struct event_group wanted = gather(recipe, inputs);
	size_t index = 0;

	while (index < plan->nr_groups && !join(plan, &plan->groups[index], &wanted))
		index++;
	if (index < plan->nr_groups) {
		words_free(&wanted.events);
	} else {
		plan->groups = grow(plan->groups, plan->nr_groups, sizeof(wanted));
		plan->groups[plan->nr_groups++] = wanted;
	}
	for (size_t i = 0; i < recipe->nr_inputs; i++) {
		if (!(inputs >> i & 1))
			continue;
		planned->seats[i] = (struct seat){
			index, find_member(&plan->groups[index].events, recipe->inputs[i].event)
		};
	}
}

static char *check_fit(const struct plan *plan, struct planned *planned)
{
	const struct recipe *recipe = &planned->recipe;
	char *problem = NULL;

	for (size_t i = 0; !problem && i < recipe->nr_inputs; i++) {
		struct event_group group = gather(recipe, inputs_led_by(recipe, i));
		uint32_t reason = PMUCTL_REASON_NONE;

		if (group.events.nr > 1)
			problem = try_group(plan, &group.events, &reason);
		if (reason == PMUCTL_REASON_LARGE_GROUP) {
			free(problem);
			planned->is_split = true;
			problem = recipe->metric->may_split ? NULL :
				  format_string("its %zu events do not fit the counters together; use fewer, or let them take turns with 'may_split = yes'",
						group.events.nr);
		}
		words_free(&group.events);
	}
	return problem;
}

static char *spell_name(const struct recipe *recipe)
{
	bool is_user_only = false;

	for (size_t i = 0; i < recipe->nr_inputs; i++)
		is_user_only |= recipe->inputs[i].is_made_user_only;
	if (recipe->kind)
		return format_string("%s/%s/%s", recipe->kind->name, recipe->metric->name,
				     is_user_only ? "u" : "");
	return format_string("%s%s", recipe->metric->name, is_user_only ? ":u" : "");
}

static char *add_for(struct plan *plan, const struct metric *metric, const struct core_kind *kind,
		     enum shortfall *shortfall)
{
	struct planned planned = { .recipe = { metric, kind } };
	struct recipe *recipe = &planned.recipe;
	char *problem = recipe_make(recipe, plan->catalog);

	if (!problem)
		problem = check_fit(plan, &planned);
	if (problem) {
		*shortfall = recipe->is_broken ? SHORTFALL_MISTAKE :
			     recipe->is_foreign ? SHORTFALL_FORMULA : SHORTFALL_EVENTS;
		recipe_free(recipe);
		return problem;
	}

	for (size_t i = 0; i < recipe->nr_inputs; i++) {
		uint64_t inputs = planned.is_split ? 1ULL << i : inputs_led_by(recipe, i);

		if (inputs)
			seat(plan, &planned, inputs);
	}
	planned.name = spell_name(recipe);
	if (planned.is_split)
		words_addf(&plan->remarks, "the events of %s do not fit the counters together, so they take turns; it is an estimate for steady work",
			   planned.name);
	plan->metrics = grow(plan->metrics, plan->nr_metrics, sizeof(planned));
	plan->metrics[plan->nr_metrics++] = planned;
	return NULL;
}

static char *add_by_kind(struct plan *plan, const struct metric *metric, enum shortfall *shortfall)
{
	const struct metric_host *host = plan->catalog->machines.host;
	char *problems[MAX_CORE_KINDS], *problem = NULL;
	size_t nr_before = plan->nr_metrics;

	for (size_t i = 0; i < host->nr_kinds; i++)
		problems[i] = add_for(plan, metric, &host->kinds[i], shortfall);
	for (size_t i = 0; i < host->nr_kinds; i++) {
		if (problems[i] && plan->nr_metrics > nr_before)
			words_addf(&plan->remarks, "leaving out %s on %s: %s", metric->name,
				   host->kinds[i].name, problems[i]);
		else if (problems[i] && !problem)
			problem = copy_string(problems[i]);
		free(problems[i]);
	}
	return problem;
}

char *plan_add(struct plan *plan, const struct metric *metric, enum shortfall *shortfall)
{
	char *problem;

	for (size_t i = 0; i < plan->nr_metrics; i++) {
		if (plan->metrics[i].recipe.metric == metric)
			return NULL;
	}
	problem = add_for(plan, metric, NULL, shortfall);
	if (!problem || plan->catalog->machines.host->nr_kinds < 2)
		return problem;
	free(problem);
	return add_by_kind(plan, metric, shortfall);
}

char *plan_add_events(struct plan *plan, struct event_list *list)
{
	char *problem = NULL;

	for (size_t i = 0; !problem && i < plan->nr_groups; i++) {
		struct event_list members = {};
		uint32_t reason;

		plan->groups[i].first = list->nr;
		problem = check_group(plan, &plan->groups[i].events, &members, &reason);
		for (size_t j = 0; !problem && j < members.nr; j++)
			event_list_add_copy(list, &members, j);
		event_list_free(&members);
	}
	return problem;
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_metrics; i++) {
		recipe_free(&plan->metrics[i].recipe);
		free(plan->metrics[i].name);
	}
	for (size_t i = 0; i < plan->nr_groups; i++)
		words_free(&plan->groups[i].events);
	free(plan->metrics);
	free(plan->groups);
	words_free(&plan->remarks);
}
