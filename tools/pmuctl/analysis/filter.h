/* SPDX-License-Identifier: GPL-2.0-only */
/* Which samples are wanted. */
#ifndef PMUCTL_ANALYSIS_FILTER_H
#define PMUCTL_ANALYSIS_FILTER_H

#include "analysis/recording.h"
#include "analysis/times.h"
#include "names/names.h"
#include "util/cpus.h"

struct id_list {
	uint32_t *ids;
	size_t nr;
};

/* Zeroed, it lets all pass. A sample must meet one item of each list that is not empty. */
struct filter {
	struct words events;
	struct cpus *cpus;	/* or NULL */
	struct times times;
	struct words commands;
	struct id_list pids, tids;
	struct words objects, functions;
};

/* These take an option's list. A mistake ends the program. */
void filter_add_cpus(struct filter *filter, const char *list);
void filter_add_ids(struct id_list *ids, const char *option, const char *list);
void filter_add_names(struct words *names, const char *option, const char *list);

/* In any letter case, and with or without its modifiers. */
bool filter_takes_event(const struct filter *filter, const char *name);
/* A name in the filter that none of the events has, or NULL. */
const char *filter_find_missing_event(const struct filter *filter,
				      const struct recorded_events *events);
/* By CPU and time. recording is NULL for a live sample. */
bool filter_takes_moment(const struct filter *filter, const struct recording *recording,
			 const struct record *sample);
bool filter_takes_task(const struct filter *filter, const struct record *sample,
		       const char *command);
/* Either may be NULL. */
bool filter_takes_code(const struct filter *filter, const struct object *object,
		       const char *function);
void filter_free(struct filter *filter);

#endif
