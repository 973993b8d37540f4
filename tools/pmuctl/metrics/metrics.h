/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures of 'stat -M': formulas over events. */
#ifndef PMUCTL_METRICS_METRICS_H
#define PMUCTL_METRICS_METRICS_H

#include <stdio.h>

#include "events/list.h"
#include "measure/device.h"
#include "util/words.h"

/* Zero it, and words_add() the arguments of the options as they were typed. */
struct metric_options {
	struct words names;	/* -M */
	struct words files;	/* --metric-file */
};

struct metric_result {
	const char *name;	/* spelled as an event would be: ipc, ipc:u, cpu_atom/retiring/ */
	const char *unit;	/* may be empty */
	const char *cgroup;	/* or NULL */
	double value;		/* NAN if an input has no usable count, or on division by zero */
	int decimals;		/* that are worth printing */
	enum pmuctl_state state;	/* the worst of its inputs */
	size_t event;		/* in the list: its input in that state that counted least */
};

struct metrics;
struct metric_host;

/* Whether they say "-M list". */
bool metrics_want_list(const struct metric_options *options);
/* Prints them all. With no device, it cannot tell which ones this machine has. */
void metrics_list(FILE *file, const struct metric_options *options, const struct device *device,
		  bool as_json);

/*
 * Appends the events of the named metrics, in groups. Call it after all other events
 * are in the list, and before configure_events(). cpus are those of -C, or NULL.
 * Returns NULL if none is named, which the functions below take. A mistake ends
 * the program.
 */
struct metrics *metrics_choose(const struct metric_options *options, const struct device *device,
			       const struct cpus *cpus, struct event_list *list);
/* The same for any machine. It returns NULL, or a message to free. */
char *metrics_choose_for(struct metrics **metrics, const struct metric_options *options,
			 const struct metric_host *host, struct event_list *list);

/* The results in a row. If --for-each-cgroup has copied the list, each copy has its own. */
size_t metrics_count(const struct metrics *metrics, const struct event_list *list);
/* row has a value for each event of the list. elapsed is the ns that it covers. */
struct metric_result metrics_evaluate(const struct metrics *metrics, size_t index,
				      const struct event_list *list,
				      const struct pmuctl_value *row, uint64_t elapsed);
void metrics_free(struct metrics *metrics);

#endif
