/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics that the built-in file and the user's define. */
#ifndef PMUCTL_METRICS_CATALOG_H
#define PMUCTL_METRICS_CATALOG_H

#include "metrics/formula.h"
#include "metrics/machines.h"
#include "util/words.h"

#define BUILT_IN_PATH	"built-in"
/* These mean something of their own in a formula, and the last in -M. */
#define NAME_DURATION	"duration_time"
#define NAME_SLOTS	"slots_per_cycle"
#define NAME_LIST	"list"

struct alternative {
	char *machines;		/* or NULL, for all */
	uint64_t kinds;		/* of the host, that those are */
	char *text;
	struct formula formula;
	size_t line;
	size_t column;
};

struct metric {
	char *name;
	char *description;	/* these two may be NULL */
	char *unit;
	struct words groups;
	struct words aliases;
	int decimals;
	bool may_split;
	struct alternative *alternatives;
	size_t nr_alternatives;
	const char *path;
	size_t line;
};

/* Set machines.host, and zero the rest. */
struct catalog {
	struct machine_names machines;
	struct metric *metrics;
	size_t nr;
	struct words paths;
};

extern const char builtin_metrics[];

/*
 * These return NULL, or a message to free. The first reads the built-in file, the
 * user's own directory, and then the files. A metric replaces an earlier file's.
 */
char *catalog_load(struct catalog *catalog, const struct words *files);
char *catalog_parse(struct catalog *catalog, const char *path, const char *text, size_t size);

/* By name, or else by alias; in any letter case. */
const struct metric *catalog_find(const struct catalog *catalog, const char *name);
bool metric_is_in(const struct metric *metric, const char *group);
/* One that is only there for other formulas to use. */
bool metric_is_part(const struct metric *metric);
void metric_free(struct metric *metric);
void catalog_free(struct catalog *catalog);

#endif
