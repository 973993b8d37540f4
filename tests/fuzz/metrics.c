// SPDX-License-Identifier: GPL-2.0-only
/* The reader of metric files and their formulas, and the planning of what it has read. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "../tools/metric_host.h"
#include "fuzzer.h"
#include "metrics/plan.h"

#define MOST_PLANNED 8

static void use_metrics(const struct catalog *catalog)
{
	static const double inputs[RECIPE_MAX_INPUTS] = { 3, 0, 1e300, 7 };
	struct event_list list = {};
	struct plan plan = { catalog };
	enum shortfall shortfall;

	for (size_t i = 0; i < catalog->nr && i < MOST_PLANNED; i++)
		free(plan_add(&plan, &catalog->metrics[i], &shortfall));
	free(plan_add_events(&plan, &list));
	for (size_t i = 0; i < plan.nr_metrics; i++)
		assert(!isinf(formula_evaluate(&plan.metrics[i].recipe.formula, inputs, 1)));
	event_list_free(&list);
	plan_free(&plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct made_up_host made_up;
	struct catalog catalog = { .machines.host = &made_up.host };
	enum machine machine = size % NR_MACHINES;
	char *problem;

	made_up_host_init(&made_up, machine, "GenuineIntel-6-97-2");
	problem = catalog_parse(&catalog, "file", (const char *)data, size);
	if (problem)
		assert(!strncmp(problem, "file", 4) && strstr(problem, "; "));
	else
		use_metrics(&catalog);
	free(problem);
	catalog_free(&catalog);
	return 0;
}
