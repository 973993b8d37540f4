// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "profile/rings.h"
#include "util/memory.h"

/* Far longer than a CPU can take between a record's time and its commit. */
#define SHORTEST_ROUND_NS 250000000

void rings_open(struct rings *rings, const struct device *device)
{
	*rings = (struct rings){ allocate(device->info.nr_cpus, sizeof(struct pmuctl_ring *)) };
	for (uint32_t cpu = 0; cpu < device->info.nr_cpus; cpu++) {
		int err = pmuctl_ring_open(device->monitor, cpu, &rings->rings[rings->nr]);

		if (err == -ENXIO)
			continue;
		device_expect(err, "map a ring");
		rings->nr++;
	}
}

void rings_drain(struct rings *rings, struct writer *writer, uint64_t now)
{
	uint64_t end_before = writer->end;

	for (size_t i = 0; i < rings->nr; i++) {
		const void *records;
		size_t size = pmuctl_ring_peek(rings->rings[i], &records);

		if (!size)
			continue;
		writer_add_batch(writer, records, size);
		pmuctl_ring_consume(rings->rings[i], size);
	}
	if (writer->end == end_before)
		return;

	writer_commit(writer);
	if (now - rings->round_began >= SHORTEST_ROUND_NS) {
		writer_end_round(writer);
		rings->round_began = now;
	}
}

uint64_t rings_lost_sideband(const struct rings *rings)
{
	uint64_t lost = 0;

	for (size_t i = 0; i < rings->nr; i++)
		lost += pmuctl_ring_lost_sideband(rings->rings[i]);
	return lost;
}

void rings_close(struct rings *rings)
{
	for (size_t i = 0; i < rings->nr; i++)
		pmuctl_ring_close(rings->rings[i]);
	free(rings->rings);
}
