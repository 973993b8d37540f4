/* SPDX-License-Identifier: GPL-2.0-only */
/* Checks the events of a request, one by one. */
#ifndef PMUCTL_EVENT_H
#define PMUCTL_EVENT_H

#include <pmuctl/driver.h>

/* An event as a monitor remembers it. */
struct pmuctl_listed {
	struct pmuctl_event request;
	/* Where it is meant to count; NULL if it is unsupported. */
	const struct cpumask *cpus;
};

/* What a monitor is to measure. */
struct pmuctl_request {
	struct pmuctl_listed *events;
	u32 nr_events;
	enum pmuctl_target target;
	cpumask_var_t cpus;
	bool all_cpus;			/* cpus stands for every CPU */
};

bool pmuctl_event_is_for(const struct pmuctl_event *event,
			 const struct pmuctl_pmu *pmu, const struct cpumask *cpus);
/* Needs the registry's lock. Fills in each event's cpus. */
int pmuctl_events_check(struct pmuctl_request *request, u32 rights,
			struct pmuctl_refusal *refusal);

#endif
