/* SPDX-License-Identifier: GPL-2.0-only */
/* A made-up machine for metrics, in place of the module's answers. */
#ifndef TESTS_METRIC_HOST_H
#define TESTS_METRIC_HOST_H

#include <stdio.h>
#include <string.h>

#include "machines.h"
#include "metrics/host.h"
#include "util/memory.h"

struct made_up_host {
	struct metric_host host;
	struct core_kind kinds[2];
	enum machine machine;
	size_t nr_counters;
};

static inline char *made_up_check(const struct metric_host *host, const char *text,
				  struct event_list *list, uint32_t *reason)
{
	const struct made_up_host *made_up = (const struct made_up_host *)host;
	struct pmuctl_catalog catalog = { machines[made_up->machine] };
	char *problem = event_list_parse(list, text) ?: event_list_resolve(list, &catalog);
	size_t nr_needed = 0;

	*reason = PMUCTL_REASON_NONE;
	if (problem)
		return problem;
	for (size_t i = 0; i < list->nr; i++)
		nr_needed += list->events[i].type != PMUCTL_TYPE_SOFTWARE;
	if (nr_needed <= made_up->nr_counters)
		return NULL;
	*reason = PMUCTL_REASON_LARGE_GROUP;
	return copy_string("too few counters; use fewer events");
}

static inline void made_up_host_init(struct made_up_host *made_up, enum machine machine,
				     const char *cpu_id)
{
	*made_up = (struct made_up_host){
		.host = { .kinds = made_up->kinds, .check = made_up_check },
		.machine = machine,
		.nr_counters = 6,
	};
	pmuctl_for_each_known(pmu, &machines[machine]) {
		struct core_kind *kind = &made_up->kinds[made_up->host.nr_kinds];

		if (!(pmu->flags & PMUCTL_PMU_CORE))
			continue;
		*kind = (struct core_kind){ .pmu = pmu->id, .slots = 5 };
		memcpy(kind->name, pmu->name, sizeof(kind->name));
		snprintf(kind->cpu_id, sizeof(kind->cpu_id), "%s", cpu_id);
		made_up->host.nr_kinds++;
	}
}

#endif
