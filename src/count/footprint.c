// SPDX-License-Identifier: GPL-2.0-only
#include "count/footprint.h"
#include "count/monitor.h"
#include "count/site.h"
#include "sample/sampler.h"

/* The allocator rounds up to a power of two. */
#define SLACK		2
/* Of an event: one for each kind of core. A part has one more, for the software PMU. */
#define NR_PLANS	3
#define NR_SNAPSHOTS	5
/* What a monitor has that depends on nothing: its spare members, and a direct reader's page. */
#define FIXED_SIZE	(sizeof(struct pmuctl_monitor) + PMUCTL_NR_MASKS * cpumask_size() + \
			 SZ_2K + PAGE_SIZE)

size_t pmuctl_footprint_of_events(u32 nr_events)
{
	size_t planned = sizeof(struct pmuctl_planned) + sizeof(struct pmuctl_group);
	size_t direct = sizeof(struct pmuctl_direct_value) + sizeof(struct pmuctl_growth);
	size_t event = sizeof(struct pmuctl_listed) + sizeof(struct pmuctl_part) +
		       NR_PLANS * planned + direct;

	return SLACK * (FIXED_SIZE + nr_events * event);
}

static size_t size_on_one_cpu(const struct pmuctl_request *request)
{
	size_t site = sizeof(struct pmuctl_site) + (NR_PLANS + 1) * sizeof(struct pmuctl_context) +
		      NR_SNAPSHOTS * sizeof(struct pmuctl_snapshot);
	size_t event = sizeof(struct pmuctl_counter) + sizeof(struct pmuctl_bid) +
		       NR_SNAPSHOTS * sizeof(struct pmuctl_reading);
	size_t size = request->nr_parts * site + request->nr_events * event;

	for (u32 i = 0; i < request->nr_events; i++)
		size += request->events[i].request.period ? sizeof(struct pmuctl_sampler) : 0;
	return size;
}

size_t pmuctl_footprint_of_sites(const struct pmuctl_request *request,
				 const struct pmuctl_config *config)
{
	bool everywhere = config->flags & PMUCTL_CONFIG_SIDEBAND || config->interval_ns;
	size_t nr_cpus = cpumask_weight(everywhere ? cpu_present_mask : request->cpus);
	size_t part = (NR_PLANS + 1) * sizeof(struct pmuctl_plan) + nr_cpu_ids * sizeof(void *);

	return SLACK * (request->nr_parts * part + nr_cpus * size_on_one_cpu(request));
}
