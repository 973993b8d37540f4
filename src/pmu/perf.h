/* SPDX-License-Identifier: GPL-2.0-only */
/* What the drivers of core PMUs need from perf: to keep it away, and to see what it holds. */
#ifndef PMUCTL_PERF_H
#define PMUCTL_PERF_H

#include <linux/perf_event.h>

#include <pmuctl/driver.h>

/*
 * A lease is a pinned, exclusive perf event on one CPU. perf schedules nothing
 * else there, and tells its users that their events did not run. No count or
 * sample passes through it. Give it back with perf_event_release_kernel().
 */
struct perf_event *pmuctl_perf_lease(unsigned int cpu);
/* The same event, but disabled: it shows whether perf would serve it, and how. */
struct perf_event *pmuctl_perf_probe(unsigned int cpu);
bool pmuctl_perf_is_lease(const struct perf_event *event);

typedef bool pmuctl_perf_filter(const struct perf_event *event, const void *data);

/* Adds an event to an obstacle. Call it under RCU. */
void pmuctl_perf_blame(const struct perf_event *event, struct pmuctl_obstacle *obstacle);
/* These blame the events that pass the filter. A search that is not whole blames memory. */
void pmuctl_perf_search_tasks(pmuctl_perf_filter *filter, const void *data,
			      struct pmuctl_obstacle *obstacle);
void pmuctl_perf_search_cpus(pmuctl_perf_filter *filter, const void *data,
			     struct pmuctl_obstacle *obstacle);

int pmuctl_perf_init(void);
void pmuctl_perf_exit(void);

#endif
