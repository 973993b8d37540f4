// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "profile/capture.h"
#include "profile/existing.h"
#include "util/clock.h"
#include "util/memory.h"

#define LEAST_WAIT_NS 1000000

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
	bool has_kernel = false;

	session_open(session);
	sampling_configure(&capture->sampling, session);
	/* As in perf record, -t does not take in the thread's children. */
	session_attach(session, 0);
	open_rings(capture);

	capture->attrs = allocate(session->events.nr, sizeof(*capture->attrs));
	for (size_t i = 0; i < session->events.nr; i++) {
		capture->attrs[i] = sampling_attr(&capture->sampling, &session->events, i);
		has_kernel |= !capture->attrs[i].exclude_kernel;
	}
	builds_init(&capture->builds, has_kernel);
}

struct passage {
	struct capture *capture;
	const struct sink *sink;
};

static void look_at(struct capture *capture, struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_MMAP2) {
		if (!(record->misc & PERF_RECORD_MISC_MMAP_DATA))
			builds_stamp(&capture->builds, record);
		capture->last_mapping = sink_time_of(record);
	} else if (record->type == PERF_RECORD_COMM) {
		builds_note_name(&capture->builds, record);
	}
	capture->told_lost_sideband += sink_lost_sideband(record);
}

/* The records are ours to change, in a ring too, so none has to be copied. */
static void pass_on(void *context, const void *records, size_t size)
{
	const struct passage *passage = context;

	for_each_record(record, records, size) {
		if (record->type != PERF_RECORD_SAMPLE)
			look_at(passage->capture, (struct perf_event_header *)record);
	}
	passage->sink->add(passage->sink->context, records, size);
}

static void add_existing(struct capture *capture, const struct sink *sink,
			 const struct target *target)
{
	struct sink stamper = { pass_on, &(struct passage){ capture, sink } };

	if (capture->builds.has_kernel)
		existing_add_kernel(&stamper);
	existing_add_tasks(&stamper, target,
			   capture->sampling.config.flags & PMUCTL_CONFIG_READ_ONLY_MAPS);
	builds_tend(&capture->builds);
}

void capture_add_existing(struct capture *capture, const struct sink *sink)
{
	add_existing(capture, sink, &capture->session.target);
}

void capture_start_over(struct capture *capture, const struct sink *sink)
{
	static const struct target everything = { .whole_cpus = true };
	const struct target *target = &capture->session.target;
	bool has_kernel = capture->builds.has_kernel;

	builds_free(&capture->builds);
	capture->builds = (struct builds){};
	builds_init(&capture->builds, has_kernel);
	/* Any process may be a target's child by now. */
	add_existing(capture, sink,
		     target->processes.nr && !target->no_inherit ? &everything : target);
}

/* Each mapping wakes us. If they come thick and fast, take several at a time. */
static void pace(const struct capture *capture)
{
	uint64_t since = clock_read(CLOCK_MONOTONIC) - capture->last_mapping;

	if (since < LEAST_WAIT_NS)
		nanosleep(&(struct timespec){ 0, (long)(LEAST_WAIT_NS - since) }, NULL);
}

bool capture_drain(struct capture *capture, const struct sink *sink)
{
	bool any = false;

	pace(capture);
	for (size_t i = 0; i < capture->nr_rings; i++) {
		const void *records;
		size_t size = pmuctl_ring_peek(capture->rings[i], &records);

		if (!size)
			continue;
		pass_on(&(struct passage){ capture, sink }, records, size);
		pmuctl_ring_consume(capture->rings[i], size);
		any = true;
	}
	builds_tend(&capture->builds);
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
	builds_free(&capture->builds);
}
