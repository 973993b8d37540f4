/* SPDX-License-Identifier: GPL-2.0-only */
/* Which event counts in which cgroup, by perf's rules. A mistake ends the program. */
#ifndef PMUCTL_MEASURE_CGROUPS_H
#define PMUCTL_MEASURE_CGROUPS_H

#include "events/list.h"
#include "measure/cgroupfs.h"

struct cgroups {
	struct words assigned;	/* by -G, to the events in their order */
	size_t nr_covered;	/* events before the first -G */
	size_t nr_seen;		/* events before the latest */
	struct words each;	/* of --for-each-cgroup */
	struct cgroupfs fs;
};

/* For -G, with the events that came before it. */
void cgroups_assign(struct cgroups *cgroups, const struct event_list *list, const char *names);
bool cgroups_are_chosen(const struct cgroups *cgroups);
/* Call it after the last option. */
void cgroups_check(const struct cgroups *cgroups, const struct event_list *list);
/* The name that -G gives to an event; it is empty for none. */
const char *cgroups_name_of(const struct cgroups *cgroups, size_t index);
/* Opens the cgroups and puts the events in them, with a copy for each if need be. */
void cgroups_apply(struct cgroups *cgroups, struct event_list *list, size_t max_events);

#endif
