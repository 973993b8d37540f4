/* SPDX-License-Identifier: GPL-2.0-only */
/* How a recording describes its events and its host. */
#ifndef PMUCTL_PROFILE_FEATURES_H
#define PMUCTL_PROFILE_FEATURES_H

#include "events/list.h"
#include "profile/format.h"

struct description {
	const struct event_list *events;
	const struct perf_event_attr *attrs;	/* one for each event */
	char **command_line;			/* from the word after "pmuctl" */
};

struct features {
	uint64_t present;	/* a bit for each enum feature */
	char *bytes;		/* their table and their sections; to free */
	size_t size;
};

/* offset is where in the file the bytes will be. */
void features_make(struct features *features, const struct description *description,
		   uint64_t offset);

#endif
