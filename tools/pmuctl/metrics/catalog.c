// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/catalog.h"
#include "util/memory.h"

#define MAX_FILE_SIZE (1 << 20)

static char *load_file(struct catalog *catalog, const char *path)
{
	char *text = allocate(MAX_FILE_SIZE + 1, 1), *problem;
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;

	if (!file || ferror(file))
		problem = format_string("cannot read the metrics in %s: %s; check its name and permissions",
					path, strerror(errno));
	else if (size > MAX_FILE_SIZE)
		problem = format_string("%s is above the limit of 1 MiB for metrics; split it",
					path);
	else
		problem = catalog_parse(catalog, path, text, size);
	if (file)
		fclose(file);
	free(text);
	return problem;
}

static char *own_directory(void)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	if (config && *config == '/')
		return format_string("%s/pmuctl", config);
	return home && *home ? format_string("%s/.config/pmuctl", home) : NULL;
}

static int is_metric_file(const struct dirent *entry)
{
	return !fnmatch("*.metrics", entry->d_name, FNM_PERIOD);
}

static char *load_own_files(struct catalog *catalog)
{
	char *directory = own_directory(), *problem = NULL;
	struct dirent **entries = NULL;
	int nr = directory ? scandir(directory, &entries, is_metric_file, versionsort) : 0;

	for (int i = 0; i < nr; i++) {
		char *path = format_string("%s/%s", directory, entries[i]->d_name);

		if (!problem)
			problem = load_file(catalog, path);
		free(path);
		free(entries[i]);
	}
	free(entries);
	free(directory);
	return problem;
}

char *catalog_load(struct catalog *catalog, const struct words *files)
{
	char *problem = catalog_parse(catalog, BUILT_IN_PATH, builtin_metrics,
				      strlen(builtin_metrics));

	if (!problem)
		problem = load_own_files(catalog);
	for (size_t i = 0; !problem && i < files->nr; i++)
		problem = load_file(catalog, files->words[i]);
	return problem;
}

const struct metric *catalog_find(const struct catalog *catalog, const char *name)
{
	const struct metric *by_alias = NULL;

	for (size_t i = 0; i < catalog->nr; i++) {
		const struct metric *metric = &catalog->metrics[i];

		if (!strcasecmp(metric->name, name))
			return metric;
		if (words_have_any_case(&metric->aliases, name))
			by_alias = metric;
	}
	return by_alias;
}

bool metric_is_in(const struct metric *metric, const char *group)
{
	return words_have_any_case(&metric->groups, group);
}

bool metric_is_part(const struct metric *metric)
{
	return *metric->name == '_';
}

void metric_free(struct metric *metric)
{
	for (size_t i = 0; i < metric->nr_alternatives; i++) {
		free(metric->alternatives[i].machines);
		free(metric->alternatives[i].text);
		formula_free(&metric->alternatives[i].formula);
	}
	free(metric->alternatives);
	words_free(&metric->aliases);
	words_free(&metric->groups);
	free(metric->unit);
	free(metric->description);
	free(metric->name);
}

void catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->nr; i++)
		metric_free(&catalog->metrics[i]);
	free(catalog->metrics);
	words_free(&catalog->paths);
	machines_free(&catalog->machines);
}
