// SPDX-License-Identifier: GPL-2.0-only
/* What 'stat -M list' prints. */
#include <stdlib.h>
#include <string.h>

#include "metrics/metrics.h"
#include "metrics/plan.h"
#include "output/json.h"
#include "util/memory.h"
#include "util/text.h"

/* Returns why this machine lacks it, to free; or NULL. */
static char *find_obstacle(const struct catalog *catalog, const struct metric *metric)
{
	struct plan plan = { catalog };
	enum shortfall shortfall;
	char *reason;

	if (!catalog->machines.host->check || metric_is_part(metric))
		return NULL;
	reason = plan_add(&plan, metric, &shortfall);
	plan_free(&plan);
	return reason;
}

/* If the machine is not known, any may. */
static bool may_apply(const struct metric_host *host, const struct alternative *alternative)
{
	return !host->check || !alternative->machines ||
	       alternative->kinds & metric_host_all_kinds(host);
}

static bool has_formula(const struct metric_host *host, const struct metric *metric)
{
	for (size_t i = 0; i < metric->nr_alternatives; i++) {
		if (may_apply(host, &metric->alternatives[i]))
			return true;
	}
	return false;
}

static void print_field(FILE *file, const char *key, const char *value)
{
	if (!value || !*value)
		return;
	fprintf(file, "    %s", key);
	text_print(file, value, "");
	fputc('\n', file);
}

static void print_words(FILE *file, const char *key, const struct words *list)
{
	for (size_t i = 0; i < list->nr; i++)
		fprintf(file, "%s%s", i ? ", " : key, list->words[i]);
	if (list->nr)
		fputc('\n', file);
}

static void print_formulas(FILE *file, const struct metric_host *host, const struct metric *metric)
{
	for (size_t i = 0; i < metric->nr_alternatives; i++) {
		const struct alternative *alternative = &metric->alternatives[i];

		if (!may_apply(host, alternative))
			continue;
		fputs(alternative->machines ? "    formula on " : "    formula", file);
		text_print(file, alternative->machines ? alternative->machines : "", "");
		fputs(": ", file);
		text_print(file, alternative->text, "");
		fputc('\n', file);
	}
}

static void print_metric(FILE *file, const struct catalog *catalog, const struct metric *metric)
{
	char *obstacle = find_obstacle(catalog, metric);

	fprintf(file, "%s\n", metric->name);
	print_field(file, "", metric->description);
	print_field(file, "unit: ", metric->unit);
	print_words(file, "    groups: ", &metric->groups);
	print_words(file, "    aliases: ", &metric->aliases);
	print_formulas(file, catalog->machines.host, metric);
	if (strcmp(metric->path, BUILT_IN_PATH) != 0)
		print_field(file, "from: ", metric->path);
	print_field(file, "not available: ", obstacle);
	free(obstacle);
}

static void print_text(FILE *file, const struct catalog *catalog)
{
	const struct metric_host *host = catalog->machines.host;
	const char *heading = "\nParts of those formulas:\n\n";

	for (size_t i = 0; i < host->nr_kinds; i++)
		fprintf(file, "The PMU %s is of the CPU %s%s.\n%s", host->kinds[i].name,
			host->kinds[i].cpu_id, host->has_smt ? ", with SMT" : "",
			i + 1 == host->nr_kinds ? "\n" : "");
	for (size_t i = 0; i < catalog->nr; i++) {
		if (!metric_is_part(&catalog->metrics[i]))
			print_metric(file, catalog, &catalog->metrics[i]);
	}
	for (size_t i = 0; i < catalog->nr; i++) {
		const struct metric *metric = &catalog->metrics[i];

		if (!metric_is_part(metric) || !has_formula(host, metric))
			continue;
		fputs(heading, file);
		heading = "";
		print_metric(file, catalog, metric);
	}
}

static json_t *describe_formulas(const struct metric_host *host, const struct metric *metric)
{
	json_t *formulas = json_array();

	for (size_t i = 0; i < metric->nr_alternatives; i++) {
		const struct alternative *alternative = &metric->alternatives[i];
		json_t *formula = json_object();

		json_put(formula, "formula", to_json_text(alternative->text));
		json_put(formula, "machines", to_json_text(alternative->machines));
		json_put(formula, "applies",
			 host->check ? json_boolean(may_apply(host, alternative)) : json_null());
		json_push(formulas, formula);
	}
	return formulas;
}

static json_t *describe(const struct catalog *catalog, const struct metric *metric)
{
	const struct metric_host *host = catalog->machines.host;
	char *obstacle = find_obstacle(catalog, metric);
	json_t *object = json_object();

	json_put(object, "name", to_json_text(metric->name));
	json_put(object, "description", to_json_text(metric->description));
	json_put(object, "unit", to_json_text(metric->unit));
	json_put(object, "groups", to_json_words(&metric->groups));
	json_put(object, "aliases", to_json_words(&metric->aliases));
	json_put(object, "formulas", describe_formulas(host, metric));
	json_put(object, "file",
		 to_json_text(strcmp(metric->path, BUILT_IN_PATH) ? metric->path : NULL));
	json_put(object, "available",
		 host->check && !metric_is_part(metric) ? json_boolean(!obstacle) : json_null());
	json_put(object, "reason", to_json_text(obstacle));
	free(obstacle);
	return object;
}

static void print_json(FILE *file, const struct catalog *catalog)
{
	json_t *metrics = json_array();

	for (size_t i = 0; i < catalog->nr; i++)
		json_push(metrics, describe(catalog, &catalog->metrics[i]));
	json_print(file, metrics);
}

void metrics_list(FILE *file, const struct metric_options *options, const struct device *device,
		  bool as_json)
{
	struct metric_host host = {};
	struct catalog catalog = { .machines.host = &host };
	char *problem;

	if (device)
		metric_host_init(&host, device, NULL);
	problem = catalog_load(&catalog, &options->files);
	if (problem)
		fail("%s", problem);
	if (as_json)
		print_json(file, &catalog);
	else
		print_text(file, &catalog);
	catalog_free(&catalog);
	metric_host_free(&host);
}
