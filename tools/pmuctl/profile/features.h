/* SPDX-License-Identifier: GPL-2.0-only */
/* How a recording describes its events and its host. */
#ifndef PMUCTL_PROFILE_FEATURES_H
#define PMUCTL_PROFILE_FEATURES_H

#include "events/list.h"
#include "names/build_id.h"
#include "profile/format.h"
#include "util/pool.h"

struct description {
	const struct event_list *events;
	const struct perf_event_attr *attrs;	/* one for each event */
	char **command_line;			/* from the word after "pmuctl" */
};

/* The head of an item of a pool, whose key is a path. */
struct listed_build {
	struct build_id id;	/* if it is empty, the path is left out */
	bool in_kernel;
};

struct features {
	uint64_t present;	/* a bit for each enum feature */
	char *bytes;		/* their table and their sections; to free */
	size_t size;
};

/* As readers are to show it. The format has no other place for a cgroup. To free. */
char *features_event_name(const struct event_list *list, size_t index);
/* An event's attributes, with all that says what it counts. */
struct perf_event_attr features_event_attr(const struct description *description, size_t index);
/* builds may be NULL. offset is where in the file the bytes will be. */
void features_make(struct features *features, const struct description *description,
		   const struct pool *builds, uint64_t offset);

#endif
