// SPDX-License-Identifier: GPL-2.0-only
/* What the tools share, and the bare one, which does nothing. */
#include <linux/perf_event.h>

#include "tool.h"

/* ip, tid, time and period */
#define NR_FIELDS 4

unsigned int request_group_size(const struct request *request)
{
	return request->kind == EVENTS_SAMPLED ? 1 : GROUP_SIZE;
}

unsigned int request_nr_events(const struct request *request)
{
	return (request->nr_groups ?: 1) * request_group_size(request);
}

/* They are all that QEMU's Arm can count. */
struct event request_event(const struct request *request, unsigned int index)
{
	uint64_t config = index % 2 ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS;
	bool is_first_half = index % GROUP_SIZE < GROUP_SIZE / 2;

	switch (request->kind) {
	case EVENTS_USUAL:
		return (struct event){ PERF_TYPE_HARDWARE, config, is_first_half, !is_first_half };
	case EVENTS_OTHER:
		return (struct event){ PERF_TYPE_HARDWARE, config, true, true };
	case EVENTS_SOFTWARE:
		return (struct event){ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, true, true };
	default:
		return (struct event){ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, true, false };
	}
}

struct samples count_samples(const struct request *request, const void *records, uint64_t size)
{
	const struct perf_event_header *header;
	struct samples samples = {};

	for (uint64_t at = 0; at < size; at += header->size) {
		header = records + at;
		if (header->type != PERF_RECORD_SAMPLE)
			continue;
		samples.nr++;
		/* One entry is the marker of user mode. */
		if (request->chain_depth)
			samples.nr_addresses += ((const uint64_t *)(header + 1))[NR_FIELDS] - 1;
	}
	return samples;
}

static void *open_nothing(const struct request *request)
{
	return (void *)request;
}

static void do_nothing(void *events)
{
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the others write there */
static uint64_t read_nothing(void *events, uint64_t *counts)
{
	return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): likewise */
static void read_nothing_directly(void *events, uint64_t counts[GROUP_SIZE])
{
}

static struct samples take_nothing(void *events)
{
	return (struct samples){};
}

const struct tool bare_tool = {
	"bare", open_nothing, do_nothing, do_nothing, do_nothing, read_nothing,
	read_nothing_directly, take_nothing,
};
