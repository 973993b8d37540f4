// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "calls.h"
#include "draft.h"
#include "invalid.h"
#include "reads.h"
#include "verdict.h"

#define KERNEL_ADDRESS	0xffff888000100000ULL
#define NR_ATTEMPTS	8
/* More would be valid too, but would take seconds. */
#define MOST_RING_PAGES	64

/* The bit of a structure's field, in a mask of those that are pointers. */
#define POINTER(type, field) (1U << offsetof(struct type, field) / 8)

struct request {
	enum kind kind;
	uint32_t size;
	uint32_t pointers;
	union {
		uint32_t stated_size;
		struct pmuctl_pmu_info pmu;
		struct pmuctl_event_info event;
		struct pmuctl_attach attach;
		struct pmuctl_selection selection;
		struct pmuctl_read read;
		uint8_t bytes[512];
	};
	struct pmuctl_task task;
	uint16_t cpus;
};

/* Nothing of the tester's own can be overwritten through any of them. */
static uint64_t bad_pointer(void)
{
	const uint64_t pointers[] = { 8, KERNEL_ADDRESS, -8ULL, (uintptr_t)at_the_edge(below(3)) };

	return ANY_OF(pointers);
}

static void spoil(void *structure, size_t size, uint32_t pointers)
{
	size_t offset = below(size / 4) * 4UL;
	bool is_pointer = pointers >> offset / 8 & 1;
	uint64_t value = is_pointer ? bad_pointer() : random_edge();

	if (is_pointer || one_in(4))
		memcpy((char *)structure + offset / 8 * 8, &value, 8);
	else
		memcpy((char *)structure + offset, &value, 4);
}

static void make_read(struct request *request, const struct monitor *monitor, uint32_t size)
{
	request->read = read_request(request->kind == OP_READ_TASKS ? PMUCTL_ROWS_BY_TASK :
								      PMUCTL_ROWS_TOTAL,
				     monitor->draft.config.nr_events, size);
	request->size = sizeof(request->read);
	request->pointers = POINTER(pmuctl_read, values) | POINTER(pmuctl_read, cpus);
}

static void make_request(struct request *request, const struct monitor *monitor)
{
	static const enum kind kinds[] = {
		OP_INFO, OP_PMU_INFO, OP_EVENT_INFO, OP_ATTACH, OP_ATTACH, OP_START, OP_STOP,
		OP_RESET, OP_SNAPSHOT, OP_READ, OP_READ, OP_READ_LEDGER, OP_READ_TASKS,
	};

	memset(request, 0, sizeof(*request));
	request->kind = ANY_OF(kinds);
	request->cpus = any_cpus();
	switch (request->kind) {
	case OP_INFO:
		request->size = sizeof(struct pmuctl_info);
		break;
	case OP_PMU_INFO:
		request->pmu.cpus = (uintptr_t)at_the_edge(sizeof(request->cpus));
		request->pmu.cpus_size = sizeof(request->cpus);
		request->size = sizeof(request->pmu);
		request->pointers = POINTER(pmuctl_pmu_info, cpus);
		break;
	case OP_EVENT_INFO:
		request->event.pmu = below(5);
		request->size = sizeof(request->event);
		break;
	case OP_ATTACH:
		request->attach = (struct pmuctl_attach){
			.tasks = (uintptr_t)&request->task, 1, sizeof(request->task)
		};
		request->size = sizeof(request->attach);
		request->pointers = POINTER(pmuctl_attach, tasks);
		break;
	case OP_READ:
		make_read(request, monitor, sizeof(struct pmuctl_value));
		break;
	case OP_READ_LEDGER:
		make_read(request, monitor, sizeof(struct pmuctl_ledger));
		break;
	case OP_READ_TASKS:
		make_read(request, monitor, sizeof(struct pmuctl_task_info));
		break;
	default:
		request->selection.cpus = (uintptr_t)&request->cpus;
		request->selection.cpus_size = sizeof(request->cpus);
		request->size = sizeof(request->selection);
		request->pointers = POINTER(pmuctl_selection, cpus);
	}
	request->stated_size = request->size;
}

/* Each of these has one right answer, whatever the call. */
void spoil_framing(struct monitor *monitor)
{
	struct request request;
	void *argument = request.bytes;
	unsigned long command;
	int wanted = E2BIG, result;

	make_request(&request, monitor);
	command = command_of(request.kind);
	switch (below(5)) {
	case 0:
		/* Another number, size or direction. Another type may be the VFS's own. */
		command ^= one_in(2) ? 0x80 : 0x10000UL << below(16);
		wanted = ENOTTY;
		break;
	case 1:
		argument = at_the_edge(below(4));
		wanted = EFAULT;
		break;
	case 2:
		request.stated_size = below(16);
		wanted = EINVAL;
		break;
	case 3:
		request.stated_size = UINT32_MAX >> below(19);
		break;
	default:
		request.stated_size += 8;
		request.bytes[request.size + below(8)] = 1;
	}
	result = raw_call(monitor, command, argument);
	check(!ALLOW(result, wanted), "a malformed %s was taken", tally_name(request.kind));
	tally(OP_INVALID, result != CLOSED);
}

/* A fault in copying has no reason, and may come before the refusal is written. */
static void judge_refusal(int result, const struct pmuctl_refusal *refusal)
{
	bool is_of_copying = result == -EFAULT || result == -E2BIG ||
			     (result == -EINVAL && !refusal->reason);

	if (!is_of_copying)
		allow_refusal(result, refusal, ANY_REASON);
	tally(OP_INVALID, result < 0);
}

static void spoil_attach(struct monitor *monitor, struct request *request)
{
	if (one_in(2))
		spoil(&request->task, sizeof(request->task), 0);
	else
		spoil(request->bytes, request->size, request->pointers);
	/* A longer array names the caller a few times, and then runs over the edge. */
	if (request->attach.nr_tasks > 1)
		request->attach.tasks = (uintptr_t)memset(at_the_edge(64), 0, 64);
	request->attach.refusal.reason = 0;
	judge_refusal(raw_call(monitor, PMUCTL_IOC_ATTACH, request->bytes),
		      &request->attach.refusal);
}

/* It may still be valid, so any documented answer will do. */
void spoil_field(struct monitor *monitor)
{
	struct request request;
	int result;

	make_request(&request, monitor);
	if (request.kind == OP_ATTACH) {
		spoil_attach(monitor, &request);
		return;
	}
	spoil(request.bytes, request.size, request.pointers);
	result = raw_call(monitor, command_of(request.kind), request.bytes);
	tally(OP_INVALID,
	      !ALLOW(result, EINVAL, EFAULT, E2BIG, ENOENT, ERANGE, ENXIO, ENOSPC, EBUSY));
}

/* Returns whether the monitor is configured now. */
static bool try_spoiled(struct monitor *monitor, struct draft draft)
{
	struct pmuctl_config *config = &draft.config;
	bool trespasses = !is_root() && one_in(8);
	int result;

	config->events = (uintptr_t)draft.events;
	if (trespasses && one_in(2))
		config->target = PMUCTL_TARGET_CPUS;
	else if (trespasses)
		draft.events[0] = (struct pmuctl_event){ PMUCTL_TYPE_HARDWARE };
	else if (one_in(2))
		spoil(&draft.events[below(config->nr_events)], sizeof(*draft.events), 0);
	else
		spoil(config, sizeof(*config),
		      POINTER(pmuctl_config, events) | POINTER(pmuctl_config, cpus));
	if (config->ring_pages > MOST_RING_PAGES || !one_in(8))
		config->flags |= PMUCTL_CONFIG_CHECK;
	config->refusal.reason = 0;

	result = raw_call(monitor, PMUCTL_IOC_CONFIGURE, config);
	check(result || !trespasses, "nobody may measure the kernel or a CPU");
	judge_refusal(result, &config->refusal);
	return !result && !(config->flags & PMUCTL_CONFIG_CHECK);
}

static void run_briefly(struct monitor *monitor)
{
	attach_caller(monitor, REASON(NOT_FOR_TASKS));
	ALLOW(call(monitor, OP_START, NULL), 0);
	spin(below(10000));
}

void spoil_configuration(void)
{
	struct monitor *monitor = monitor_open();
	struct draft draft;

	if (!monitor)
		return;
	draft_begin(&draft, monitor, false);
	for (int i = 0; i < NR_ATTEMPTS; i++) {
		if (try_spoiled(monitor, draft)) {
			run_briefly(monitor);
			break;
		}
	}
	draft_end(&draft);
	monitor_close(monitor);
	monitor_put(monitor);
}
