/* SPDX-License-Identifier: GPL-2.0-only */
/* The events that this machine can count, for "pmuctl list". */
#ifndef PMUCTL_EVENTS_INVENTORY_H
#define PMUCTL_EVENTS_INVENTORY_H

#include "events/catalog.h"
#include "measure/device.h"
#include "util/words.h"

struct inventory_item {
	const char *name;	/* as it is typed */
	const char *alias;	/* or NULL */
	const char *kind;
	const char *description;	/* may be empty */
	const char *pmu;	/* NULL for a generic event */
	const char *encoding;	/* as terms */
	const struct pmuctl_spec *spec;
};

typedef void inventory_visitor(void *context, const struct inventory_item *item);

/* Visits those that match any of the patterns, or all if there are none. Returns how many. */
size_t inventory_visit(const struct device *device, const struct words *patterns,
		       inventory_visitor *visit, void *context);

#endif
