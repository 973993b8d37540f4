/* SPDX-License-Identifier: GPL-2.0-only */
/* How a recording describes its events and its host. */
#ifndef PMUCTL_PROFILE_FEATURES_H
#define PMUCTL_PROFILE_FEATURES_H

#include "events/list.h"
#include "profile/format.h"

struct features {
	uint64_t present;	/* a bit for each enum feature */
	char *bytes;		/* their table and their sections; to free */
	size_t size;
};

struct perf_event_attr features_attr(const struct event_list *list, size_t index);
/* offset is where in the file the bytes will be. */
void features_make(struct features *features, const struct event_list *list,
		   char **command_line, uint64_t offset);

#endif
