/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics that were chosen, and the groups of events that serve them. */
#ifndef PMUCTL_METRICS_PLAN_H
#define PMUCTL_METRICS_PLAN_H

#include "metrics/recipe.h"

struct event_group {
	struct words events;
	uint32_t pmu;
	bool is_software;
	size_t first;		/* in the list, once it is there */
};

struct planned {
	struct recipe recipe;
	char *name;
	bool is_split;
	struct seat {
		size_t group;
		size_t member;
	} seats[RECIPE_MAX_INPUTS];
};

/* Set the catalog, and zero the rest. */
struct plan {
	const struct catalog *catalog;
	struct planned *metrics;
	size_t nr_metrics;
	struct event_group *groups;
	size_t nr_groups;
	struct words remarks;	/* for the user */
};

enum shortfall {
	SHORTFALL_EVENTS,	/* or counters, or the right to them */
	SHORTFALL_FORMULA,	/* it is for other CPUs */
	SHORTFALL_MISTAKE,	/* in its file */
};

/* Once for all cores, or else for each kind that has it. Returns NULL, or the reason to free. */
char *plan_add(struct plan *plan, const struct metric *metric, enum shortfall *shortfall);
/* Returns NULL, or a message to free. */
char *plan_add_events(struct plan *plan, struct event_list *list);
void plan_free(struct plan *plan);

#endif
