// SPDX-License-Identifier: GPL-2.0-only
/* pmuctl, through its library. */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libpmuctl/self.h>

#include "support.h"
#include "tool.h"

struct events {
	struct request request;
	struct pmuctl_monitor *monitor;
	unsigned int nr_values;
	unsigned int group_size;
	struct pmuctl_value values[];
};

static void must(int result, const char *what)
{
	if (result < 0)
		errx(EXIT_FAILURE, "%s: %s", what, strerror(-result));
}

static void expect_no_refusal(const struct pmuctl_refusal *refusal)
{
	if (refusal->reason)
		errx(EXIT_FAILURE, "refused: %s", pmuctl_reason_text(refusal->reason));
}

static struct pmuctl_event describe(const struct request *request, unsigned int index, int cgroup)
{
	struct event event = request_event(request, index);

	return (struct pmuctl_event){
		.type = event.type,
		.config = event.config,
		.period = request->period,
		.cgroup_fd = cgroup,
		.flags = (event.in_user ? 0 : PMUCTL_EVENT_NO_USER) |
			 (event.in_kernel ? 0 : PMUCTL_EVENT_NO_KERNEL) |
			 (index % GROUP_SIZE ? PMUCTL_EVENT_GROUPED : 0) |
			 (request->cgroup ? PMUCTL_EVENT_CGROUP : 0),
	};
}

static void configure(struct pmuctl_monitor *monitor, const struct request *request)
{
	int cgroup = request->cgroup ? (int)check(open(request->cgroup, O_RDONLY), "open") : 0;
	unsigned int nr = request_nr_events(request);
	struct pmuctl_event events[nr];
	struct pmuctl_config config = {
		.size = sizeof(config),
		.flags = request->by_thread ? PMUCTL_CONFIG_BY_TASK : 0,
		.events = (uintptr_t)events,
		.nr_events = nr,
		.event_size = sizeof(*events),
		.chain_depth = request->chain_depth,
		.target = request->nr_cpus ? PMUCTL_TARGET_CPUS : PMUCTL_TARGET_TASKS,
	};
	uint64_t cpus = (1ULL << request->nr_cpus) - 1;
	int err;

	for (unsigned int i = 0; i < nr; i++)
		events[i] = describe(request, i, cgroup);
	if (cpus) {
		config.cpus = (uintptr_t)&cpus;
		config.cpus_size = sizeof(cpus);
	}
	if (request->period) {
		config.ring_pages = RING_PAGES;
		config.sample_fields = PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID | PMUCTL_SAMPLE_TIME |
				       PMUCTL_SAMPLE_PERIOD |
				       (request->chain_depth ? PMUCTL_SAMPLE_CALLCHAIN : 0);
	}
	err = pmuctl_configure(monitor, &config);
	expect_no_refusal(&config.refusal);
	must(err, "configure");
	if (cgroup)
		close(cgroup);
}

static void attach(struct pmuctl_monitor *monitor, const struct request *request)
{
	struct pmuctl_refusal refusal = {};
	const pid_t self = 0;
	int err;

	if (request->direct)
		err = pmuctl_attach_self(monitor, &refusal);
	else
		err = pmuctl_attach_tasks(monitor, &self, 1,
					  request->inherit ? PMUCTL_TASK_INHERIT : 0, &refusal);
	expect_no_refusal(&refusal);
	must(err, "attach");
}

static void *open_events(const struct request *request)
{
	unsigned int nr = request_nr_events(request) * (request->nr_cpus ?: 1);
	struct events *events = allocate(sizeof(*events) + nr * sizeof(*events->values));

	*events = (struct events){ *request, NULL, nr, request_group_size(request) };
	must(pmuctl_open(&events->monitor), PMUCTL_DEVICE);
	configure(events->monitor, request);
	if (!request->nr_cpus)
		attach(events->monitor, request);
	return events;
}

static struct pmuctl_monitor *monitor_of(const struct events *events)
{
	return events->monitor;
}

static void close_events(void *events)
{
	pmuctl_close(monitor_of(events));
	free(events);
}

static void start_events(void *events)
{
	must(pmuctl_start(monitor_of(events)), "start");
}

static void stop_events(void *events)
{
	must(pmuctl_stop(monitor_of(events)), "stop");
}

static uint64_t read_events(void *handle, uint64_t *counts)
{
	struct events *events = handle;
	uint64_t sum = 0;

	must(pmuctl_read_values(events->monitor,
				events->request.nr_cpus ? PMUCTL_ROWS_BY_CPU : PMUCTL_ROWS_TOTAL,
				events->values, events->nr_values, sizeof(*events->values)), "read");
	for (unsigned int i = 0; i < events->nr_values; i += events->group_size) {
		for (unsigned int j = 0; j < events->group_size; j++)
			counts[i + j] = events->values[i + j].count;
		sum += counts[i];
	}
	return sum;
}

/* The scenario checks the counts. */
static void read_directly(void *events, uint64_t counts[GROUP_SIZE])
{
	pmuctl_read_counts(monitor_of(events), counts, GROUP_SIZE);
}

static struct samples take_samples(void *handle)
{
	const struct events *events = handle;
	struct pmuctl_ring *ring;
	struct samples samples;
	const void *records;
	size_t size;

	must(pmuctl_ring_open(events->monitor, sched_getcpu(), &ring), "mmap");
	size = pmuctl_ring_peek(ring, &records);
	samples = count_samples(&events->request, records, size);
	pmuctl_ring_close(ring);
	return samples;
}

const struct tool pmuctl_tool = {
	"pmuctl", open_events, close_events, start_events, stop_events, read_events,
	read_directly, take_samples,
};
