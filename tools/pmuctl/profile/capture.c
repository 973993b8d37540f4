// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "profile/capture.h"
#include "profile/existing.h"
#include "util/memory.h"

static void open_rings(struct capture *capture)
{
	const struct device *device = &capture->session.device;

	capture->rings = allocate(device->info.nr_cpus, sizeof(struct pmuctl_ring *));
	for (uint32_t cpu = 0; cpu < device->info.nr_cpus; cpu++) {
		int err = pmuctl_ring_open(device->monitor, cpu,
					   &capture->rings[capture->nr_rings]);

		if (err == -ENXIO)
			continue;
		device_expect(err, "map a ring");
		capture->nr_rings++;
	}
}

void capture_open(struct capture *capture)
{
	struct session *session = &capture->session;

	session_open(session);
	sampling_configure(&capture->sampling, session);
	/* As in perf record, -t does not take in the thread's children. */
	session_attach(session, 0);
	open_rings(capture);

	capture->attrs = allocate(session->events.nr, sizeof(*capture->attrs));
	for (size_t i = 0; i < session->events.nr; i++)
		capture->attrs[i] = sampling_attr(&capture->sampling, &session->events, i);
}

void capture_add_existing(struct capture *capture, const struct sink *sink)
{
	bool kernel = false;

	for (size_t i = 0; i < capture->session.events.nr; i++)
		kernel |= !capture->attrs[i].exclude_kernel;
	if (kernel)
		existing_add_kernel(sink);
	existing_add_tasks(sink, &capture->session.target);
}

bool capture_drain(struct capture *capture, const struct sink *sink)
{
	bool any = false;

	for (size_t i = 0; i < capture->nr_rings; i++) {
		const void *records;
		size_t size = pmuctl_ring_peek(capture->rings[i], &records);

		if (!size)
			continue;
		sink->add(sink->context, records, size);
		pmuctl_ring_consume(capture->rings[i], size);
		any = true;
	}
	return any;
}

static uint64_t sum_rings(const struct capture *capture,
			  uint64_t (*count)(const struct pmuctl_ring *ring))
{
	uint64_t sum = 0;

	for (size_t i = 0; i < capture->nr_rings; i++)
		sum += count(capture->rings[i]);
	return sum;
}

uint64_t capture_lost_samples(const struct capture *capture)
{
	return sum_rings(capture, pmuctl_ring_lost_samples);
}

uint64_t capture_lost_sideband(const struct capture *capture)
{
	return sum_rings(capture, pmuctl_ring_lost_sideband);
}

void capture_close(struct capture *capture)
{
	for (size_t i = 0; i < capture->nr_rings; i++)
		pmuctl_ring_close(capture->rings[i]);
	free(capture->rings);
	free(capture->attrs);
	pmuctl_close(capture->session.device.monitor);
}
