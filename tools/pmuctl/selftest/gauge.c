// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "measure/device.h"
#include "measure/refusal.h"
#include "selftest/gauge.h"
#include "selftest/loop.h"
#include "util/message.h"

#define MOST_EVENTS	2
#define RING_PAGES	8

static bool is_lacking(uint32_t reason)
{
	return reason == PMUCTL_REASON_NO_EVENT || reason == PMUCTL_REASON_NOT_COUNTING ||
	       reason == PMUCTL_REASON_LARGE_GROUP || reason == PMUCTL_REASON_BAD_CONFIG;
}

bool gauge_try_open(struct gauge *gauge, const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_event group[MOST_EVENTS];
	struct pmuctl_refusal *refusal = &gauge->config.refusal;
	const pid_t self = 0;
	struct device device;
	int err;

	for (uint32_t i = 0; i < nr; i++) {
		group[i] = events[i];
		group[i].flags = PMUCTL_EVENT_NO_KERNEL |
				 (i ? PMUCTL_EVENT_GROUPED : PMUCTL_EVENT_PINNED);
	}
	device_open(&device);
	*gauge = (struct gauge){ device.monitor, {
		.size = sizeof(gauge->config),
		.flags = geteuid() ? 0 : PMUCTL_CONFIG_PARK_WATCHDOG,
		.events = (uintptr_t)group,
		.nr_events = nr,
		.event_size = sizeof(*group),
		.target = PMUCTL_TARGET_TASKS,
		.sample_fields = events->period ? PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID : 0,
		.ring_pages = events->period ? RING_PAGES : 0,
	} };
	err = pmuctl_configure(gauge->monitor, &gauge->config);
	gauge->config.events = 0;
	if (!err)
		err = pmuctl_attach_tasks(gauge->monitor, &self, 1, 0, refusal);
	if (err && is_lacking(refusal->reason)) {
		gauge_close(gauge);
		return false;
	}
	if (err && refusal->reason)
		fail("%s", refusal_explain(refusal, "the test's event"));
	device_expect(err, "configure the test's events");
	return true;
}

void gauge_open(struct gauge *gauge, const struct pmuctl_event *events, uint32_t nr)
{
	if (!gauge_try_open(gauge, events, nr))
		fail("%s", refusal_explain(&gauge->config.refusal, "the test's event"));
}

void gauge_close(struct gauge *gauge)
{
	pmuctl_close(gauge->monitor);
	gauge->monitor = NULL;
}

void gauge_start(struct gauge *gauge)
{
	device_expect(pmuctl_reset(gauge->monitor), "reset the counters");
	device_expect(pmuctl_start(gauge->monitor), "start the counters");
}

void gauge_stop(struct gauge *gauge, uint64_t *counts)
{
	struct pmuctl_value values[MOST_EVENTS];

	device_expect(pmuctl_stop(gauge->monitor), "stop the counters");
	device_expect(pmuctl_read_values(gauge->monitor, PMUCTL_ROWS_TOTAL, values, MOST_EVENTS,
					 sizeof(*values)), "read the counters");
	for (uint32_t i = 0; i < gauge->config.nr_events; i++) {
		counts[i] = values[i].count;
		if (values[i].state != PMUCTL_STATE_EXACT)
			gauge->flaw = values[i].state;
	}
}

uint64_t gauge_count_loop(struct gauge *gauge, uint64_t turns)
{
	uint64_t counts[MOST_EVENTS] = {};

	gauge_start(gauge);
	loop_here(turns);
	gauge_stop(gauge, counts);
	return counts[0];
}
