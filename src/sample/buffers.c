// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm.h>
#include <linux/nospec.h>

#include "abi/refusal.h"
#include "bounds.h"
#include "count/interval.h"
#include "count/site.h"
#include "sample/buffers.h"

static bool needs_rings(const struct pmuctl_request *request,
			const struct pmuctl_config *config)
{
	for (u32 i = 0; i < request->nr_events; i++) {
		if (request->events[i].request.period)
			return true;
	}
	return config->flags & PMUCTL_CONFIG_SIDEBAND || config->interval_ns;
}

/* The room in a ring with which nothing is lost or put off. */
static size_t needed_room(const struct pmuctl_monitor *monitor, const struct pmuctl_config *config)
{
	return max(pmuctl_record_room(&monitor->format),
		   config->interval_ns ? pmuctl_interval_room(config->nr_events) : 0);
}

static u64 ring_size(const struct pmuctl_config *config)
{
	return (u64)config->ring_pages << PAGE_SHIFT;
}

int pmuctl_buffers_check(const struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	u32 least_pages = PFN_UP(needed_room(monitor, config));
	u64 half = ring_size(config) / 2;

	if ((config->ring_pages || needs_rings(&monitor->request, config)) &&
	    (!is_power_of_2(config->ring_pages) ||
	     config->ring_pages > PMUCTL_MAX_RING_PAGES))
		return pmuctl_refuse_with(&config->refusal, PMUCTL_REASON_BAD_RING,
					  PMUCTL_MAX_RING_PAGES);
	if (config->ring_pages && config->ring_pages < least_pages)
		return pmuctl_refuse_with(&config->refusal, PMUCTL_REASON_SMALL_RING,
					  roundup_pow_of_two(least_pages));
	if (config->watermark > half)
		return pmuctl_refuse_with(&config->refusal, PMUCTL_REASON_BAD_WATERMARK,
					  half);
	return 0;
}

/* A ring that can take no more samples must wake its reader, however little it holds. */
static u32 watermark(const struct pmuctl_monitor *monitor, const struct pmuctl_config *config)
{
	return min_t(u64, config->watermark ?: ring_size(config) / 4,
		     ring_size(config) - needed_room(monitor, config) + 1);
}

int pmuctl_buffers_create(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	const struct pmuctl_part *part;
	unsigned long pages = 0;
	unsigned int cpu;
	int err;

	if (!config->ring_pages)
		return 0;

	for_each_possible_cpu(cpu)
		pages += monitor->sites[cpu] ? 1 + config->ring_pages : 0;
	err = pmuctl_bill_charge_rings(&monitor->bill, pages, &config->refusal);
	if (err)
		return err;

	for_each_possible_cpu(cpu) {
		struct pmuctl_site *site = monitor->sites[cpu];

		if (!site)
			continue;
		site->ring = pmuctl_ring_create(config->ring_pages, watermark(monitor, config),
						cpu_to_node(cpu));
		if (!site->ring)
			return pmuctl_refuse(&config->refusal, PMUCTL_REASON_NO_MEMORY);
		pmuctl_for_each_part(part, &monitor->request) {
			if (part->sites[cpu])
				part->sites[cpu]->ring = site->ring;
		}
	}
	return 0;
}

static struct pmuctl_ring *ring_of(const struct pmuctl_monitor *monitor, unsigned int cpu)
{
	return monitor->sites[cpu] ? monitor->sites[cpu]->ring : NULL;
}

void pmuctl_buffers_destroy(struct pmuctl_monitor *monitor)
{
	for (unsigned int cpu = 0; monitor->sites && cpu < nr_cpu_ids; cpu++)
		pmuctl_ring_destroy(ring_of(monitor, cpu));
}

int pmuctl_buffers_map(struct pmuctl_monitor *monitor, struct vm_area_struct *vma)
{
	struct pmuctl_ring *ring = NULL;

	if (vma->vm_pgoff < nr_cpu_ids)
		ring = ring_of(monitor, array_index_nospec(vma->vm_pgoff, nr_cpu_ids));
	return ring ? pmuctl_ring_map(ring, vma) : -ENXIO;
}

bool pmuctl_buffers_poll(struct pmuctl_monitor *monitor)
{
	bool ready = false;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct pmuctl_ring *ring = ring_of(monitor, cpu);

		if (ring && pmuctl_ring_poll(ring))
			ready = true;
	}
	return ready;
}
