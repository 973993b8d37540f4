/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A part is a run of a monitor's events that count at the same times: all of
 * them, unless some are limited to cgroups.
 */
#ifndef PMUCTL_PART_H
#define PMUCTL_PART_H

#include "count/event.h"

struct pmuctl_part {
	struct pmuctl_span events;
	struct list_head plans;
	struct pmuctl_site **sites;	/* by CPU; NULL where the monitor has none */
	struct list_head domain_sites;	/* grows with hotplug; safe to walk at any time */
	struct cgroup *cgroup;		/* or NULL */
	struct hlist_node hashed;	/* by its cgroup; see task/cgroup.c */
};

#define pmuctl_for_each_part(part, request) \
	for (part = (request)->parts; part < (request)->parts + (request)->nr_parts; part++)

/* After a failure, they are still to free. */
int pmuctl_parts_make(struct pmuctl_request *request, struct pmuctl_refusal *refusal);
void pmuctl_parts_free(struct pmuctl_request *request);

#endif
