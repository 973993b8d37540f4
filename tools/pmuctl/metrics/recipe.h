/* SPDX-License-Identifier: GPL-2.0-only */
/* A metric as this machine can count it: one formula, in events alone. */
#ifndef PMUCTL_METRICS_RECIPE_H
#define PMUCTL_METRICS_RECIPE_H

#include "metrics/catalog.h"

#define RECIPE_MAX_INPUTS 64

struct input {
	char *event;		/* as it would be typed */
	uint32_t pmu;		/* only inputs that agree on this can be in one group */
	bool is_software;
	bool is_made_user_only;
};

struct recipe {
	const struct metric *metric;
	const struct core_kind *kind;	/* NULL if it is of all the cores together */
	struct formula formula;
	struct input inputs[RECIPE_MAX_INPUTS];
	size_t nr_inputs;
	bool is_foreign;	/* after a failure: it has no formula for this CPU */
	bool is_broken;		/* or: it would fail on any */
};

/*
 * Set metric and kind, and zero the rest. With several kinds of core, it fails for all
 * together unless they are alike to it. Returns NULL, or the reason to free.
 */
char *recipe_make(struct recipe *recipe, const struct catalog *catalog);
void recipe_free(struct recipe *recipe);

/* Letter case does not matter, but for the modifiers: h is the hypervisor, and H the host. */
bool recipe_same_event(const char *a, const char *b);

#endif
