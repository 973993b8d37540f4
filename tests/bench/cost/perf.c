// SPDX-License-Identifier: GPL-2.0-only
/* perf_event, used as its manual page advises. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "direct.h"
#include "support.h"
#include "tool.h"

/* In config1 of an event on Arm */
#define WANTS_USER_ACCESS 2

struct events {
	struct request request;
	unsigned int nr;
	unsigned int group_size;
	struct perf_event_mmap_page *pages[GROUP_SIZE];
	int fds[];
};

struct group_reading {
	uint64_t nr;
	uint64_t time_enabled;
	uint64_t time_running;
	uint64_t counts[GROUP_SIZE];
};

static int open_event(const struct request *request, unsigned int index, int target, int cpu,
		      int leader)
{
	struct event event = request_event(request, index);
	struct perf_event_attr attr = {
		.type = event.type,
		.size = sizeof(attr),
		.config = event.config,
		.sample_period = request->period,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = leader < 0,
		.inherit = request->inherit,
		.inherit_stat = request->by_thread,
		.exclude_user = !event.in_user,
		.exclude_kernel = !event.in_kernel,
		.exclude_hv = !event.in_kernel,
		.sample_max_stack = request->chain_depth,
	};

	if (request->period)
		attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
				   PERF_SAMPLE_PERIOD |
				   (request->chain_depth ? PERF_SAMPLE_CALLCHAIN : 0);
#ifdef __aarch64__
	attr.config1 = request->direct ? WANTS_USER_ACCESS : 0;
#endif
	return (int)check(syscall(SYS_perf_event_open, &attr, target, cpu, leader,
				  request->cgroup ? PERF_FLAG_PID_CGROUP : 0), "perf_event_open");
}

static size_t mapping_size(const struct request *request)
{
	return (size_t)(1 + (request->period ? RING_PAGES : 0)) * getpagesize();
}

static void map_pages(struct events *events)
{
	for (unsigned int i = 0; i < events->group_size; i++) {
		events->pages[i] = mmap(NULL, mapping_size(&events->request),
					PROT_READ | PROT_WRITE, MAP_SHARED, events->fds[i], 0);
		check(events->pages[i] == MAP_FAILED ? -1 : 0, "mmap");
	}
}

static void *open_events(const struct request *request)
{
	unsigned int nr_events = request_nr_events(request);
	unsigned int nr = nr_events * (request->nr_cpus ?: 1);
	struct events *events = allocate(sizeof(*events) + nr * sizeof(*events->fds));
	int target = request->nr_cpus ? -1 : 0;

	*events = (struct events){ *request, nr, request_group_size(request) };
	if (request->cgroup)
		target = (int)check(open(request->cgroup, O_RDONLY), request->cgroup);
	for (unsigned int i = 0; i < nr; i++) {
		unsigned int position = i % events->group_size;

		events->fds[i] = open_event(request, i % nr_events, target,
					    request->nr_cpus ? (int)(i / nr_events) : -1,
					    position ? events->fds[i - position] : -1);
	}
	if (request->cgroup)
		close(target);
	if (request->direct || request->period)
		map_pages(events);
	return events;
}

/* A leader goes last, or its members would be scheduled on their own meanwhile. */
static void close_events(void *handle)
{
	struct events *events = handle;

	for (unsigned int i = 0; i < GROUP_SIZE && events->pages[i]; i++)
		munmap(events->pages[i], mapping_size(&events->request));
	for (unsigned int i = events->nr; i--;)
		close(events->fds[i]);
	free(events);
}

static void tell_leaders(const struct events *events, unsigned long command)
{
	for (unsigned int i = 0; i < events->nr; i += events->group_size)
		check(ioctl(events->fds[i], command, 0), "ioctl");
}

static void start_events(void *events)
{
	tell_leaders(events, PERF_EVENT_IOC_ENABLE);
}

static void stop_events(void *events)
{
	tell_leaders(events, PERF_EVENT_IOC_DISABLE);
}

static uint64_t read_events(void *handle, uint64_t *counts)
{
	const struct events *events = handle;
	struct group_reading reading;
	uint64_t sum = 0;

	for (unsigned int i = 0; i < events->nr; i += events->group_size) {
		check(read(events->fds[i], &reading, sizeof(reading)), "read");
		for (unsigned int j = 0; j < events->group_size; j++)
			counts[i + j] = reading.counts[j];
		sum += reading.counts[0];
	}
	return sum;
}

static inline uint32_t lock_of(const struct perf_event_mmap_page *page)
{
	uint32_t lock;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	lock = __atomic_load_n(&page->lock, __ATOMIC_RELAXED);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return lock;
}

/* The count alone, without the times, and with the library's way to read a counter. */
static inline uint64_t read_page(const struct perf_event_mmap_page *page)
{
	uint64_t count;
	uint32_t lock;

	do {
		uint32_t index;

		lock = lock_of(page);
		index = page->index;
		count = page->offset;
		if (page->cap_user_rdpmc && index) {
			unsigned int unused_bits = 64 - page->pmc_width;

			count += (int64_t)(read_counter(index - 1) << unused_bits) >> unused_bits;
		}
	} while (lock_of(page) != lock);
	return count;
}

static void read_directly(void *handle, uint64_t counts[GROUP_SIZE])
{
	const struct events *events = handle;

	for (unsigned int i = 0; i < events->nr; i++)
		counts[i] = read_page(events->pages[i]);
}

/* The ring has not wrapped. */
static struct samples take_samples(void *handle)
{
	const struct events *events = handle;
	const struct perf_event_mmap_page *page = events->pages[0];

	return count_samples(&events->request, (const void *)page + page->data_offset,
			     __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE));
}

const struct tool perf_tool = {
	"perf", open_events, close_events, start_events, stop_events, read_events,
	read_directly, take_samples,
};
