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
	bool in_domains;		/* and not on each CPU */
	struct pmuctl_part *part;
	/* From the last PMU that was asked, which is mostly the only one */
	const struct pmuctl_pmu *encoder;
	bool has_several;
	struct pmuctl_encoding encoding;
};

/* What a monitor is to measure. */
struct pmuctl_request {
	struct pmuctl_listed *events;
	u32 nr_events;
	struct pmuctl_part *parts;
	u32 nr_parts;
	enum pmuctl_target target;
	struct cpumask *cpus;
	bool all_cpus;			/* cpus stands for every CPU */
	bool has_cgroups;
	bool has_domains;
	u64 turn_ns;
};

/* The events from first to before end. */
struct pmuctl_span {
	u32 first;
	u32 end;
};

bool pmuctl_next_group(const struct pmuctl_request *request, struct pmuctl_span *group, u32 end);

#define pmuctl_for_each_group(group, request, from, to) \
	for (struct pmuctl_span group = { .end = (from) }; \
	     pmuctl_next_group(request, &(group), to);)

static inline bool pmuctl_event_is_for(const struct pmuctl_event *event,
				       const struct pmuctl_pmu *pmu, const struct cpumask *cpus)
{
	bool software = event->type == PMUCTL_TYPE_SOFTWARE;

	if (software != !!(pmu->flags & PMUCTL_PMU_SOFTWARE))
		return false;
	if (event->pmu)
		return event->pmu == pmu->core.id;
	return (software || pmu->flags & PMUCTL_PMU_CORE) && cpumask_intersects(pmu->cpus, cpus);
}

/* For an event that has passed the check below, and a PMU that it is for. */
struct pmuctl_encoding pmuctl_listed_encoding(const struct pmuctl_listed *listed,
					      const struct pmuctl_pmu *pmu,
					      enum pmuctl_target target);
/* Needs the registry's lock. Fills in where each event counts. */
int pmuctl_events_check(struct pmuctl_request *request, u32 rights,
			struct pmuctl_refusal *refusal);

#endif
