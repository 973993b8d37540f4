// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>

#include "calls.h"
#include "draft.h"
#include "verdict.h"

#define MOST_TASKS	3

/* What other threads and the machine can do to a valid request. */
#define CONFIGURE_RACES	(REASON(CONFIGURED) | REASON(BAD_CPU) | REASON(NO_PMU) | \
			 REASON(BAD_CGROUP) | REASON(PERF_BUSY) | REASON(WATCHDOG_BUSY))

bool configure(struct monitor *monitor, struct draft *draft)
{
	struct pmuctl_config *config = &draft->config;

	if (!allow_refusal(call(monitor, OP_CONFIGURE, config), &config->refusal,
			   CONFIGURE_RACES) || config->flags & PMUCTL_CONFIG_CHECK)
		return false;
	check(!monitor->configured, "a monitor was configured twice");
	monitor->draft = *draft;
	monitor->may_be_scribbled = one_in(3);
	monitor->configured = true;
	return true;
}

/* Unless another thread's CONFIGURE comes first. */
void call_too_early(struct monitor *monitor)
{
	static const enum kind kinds[] = { OP_START, OP_STOP, OP_RESET, OP_SNAPSHOT };

	ALLOW(call(monitor, ANY_OF(kinds), NULL), ENODATA, EBUSY);
}

/* Returns whether it must be refused. */
static bool pick_task(struct pmuctl_task *task)
{
	const struct actor *actor = any_mortal();
	char path[32];

	*task = (struct pmuctl_task){
		.flags = sometimes(2, PMUCTL_TASK_PROCESS) | sometimes(2, PMUCTL_TASK_INHERIT) |
			 sometimes(8, PMUCTL_TASK_ON_EXEC),
	};
	if (one_in(3))
		return false;
	task->pid = actor->threads[below(actor->role->nr_threads)].tid;
	if (is_root())
		return false;

	snprintf(path, sizeof(path), "/proc/%d/auxv", actor->role->user ? task->pid : getpid());
	task->proof_fd = open(path, O_RDONLY | O_CLOEXEC);
	task->flags |= task->proof_fd >= 0 ? PMUCTL_TASK_PROOF : 0;
	return task->pid && !actor->role->user;
}

void attach_tasks(struct monitor *monitor)
{
	uint64_t reasons = REASON(NO_TASK) | REASON(ONE_THREAD);
	struct pmuctl_task tasks[MOST_TASKS];
	struct pmuctl_attach attach = {
		.size = sizeof(attach),
		.tasks = (uintptr_t)tasks,
		.nr_tasks = 1 + below(MOST_TASKS),
		.task_size = sizeof(*tasks),
	};
	bool forbidden = false;

	if (monitor->draft.config.target != PMUCTL_TARGET_TASKS)
		return;
	for (uint32_t i = 0; i < attach.nr_tasks; i++)
		forbidden |= pick_task(&tasks[i]);
	if (allow_refusal(call(monitor, OP_ATTACH, &attach), &attach.refusal,
			  reasons | (is_root() ? 0 : REASON(TASK_DENIED))))
		check(!forbidden, "nobody attached to a task of root's");
	for (uint32_t i = 0; i < attach.nr_tasks; i++) {
		if (tasks[i].flags & PMUCTL_TASK_PROOF)
			close(tasks[i].proof_fd);
	}
}

bool attach_caller(struct monitor *monitor, uint64_t reasons)
{
	struct pmuctl_task caller = {};
	struct pmuctl_attach attach = {
		sizeof(attach), .tasks = (uintptr_t)&caller, 1, sizeof(caller)
	};

	return allow_refusal(call(monitor, OP_ATTACH, &attach), &attach.refusal, reasons);
}

void attach_directly(struct monitor *monitor)
{
	uint64_t reasons = REASON(NOT_FOR_TASKS) | REASON(NOT_DIRECT) | REASON(ONE_THREAD);
	struct pmuctl_direct_request request = { .size = sizeof(request) };

	if (!may_ask_for_direct_reads() ||
	    !allow_refusal(call(monitor, OP_DIRECT, &request), &request.refusal,
			   reasons | (is_root() ? 0 : REASON(DIRECT_DENIED))))
		return;
	check(!monitor->direct_reader, "a monitor has two direct readers");
	monitor->direct = request;
	monitor->direct_reader = self;
}

static int control(struct monitor *monitor, enum kind kind)
{
	uint16_t cpus = any_cpus();
	struct pmuctl_selection selection = { sizeof(selection), sizeof(cpus), (uintptr_t)&cpus };
	bool selects = one_in(4);
	int result = call(monitor, kind, selects ? &selection : NULL);

	if (!selects || cpus & monitor->draft.cpus)
		return result;
	check(result < 0, "a selection of none of its CPUs was taken");
	return result == -ENXIO ? 0 : result;
}

void start(struct monitor *monitor)
{
	ALLOW(control(monitor, OP_START), 0);
}

void stop(struct monitor *monitor)
{
	ALLOW(control(monitor, OP_STOP), 0);
}

/* A direct reader's refuses it, and one with rows by task refuses a selection. */
void reset(struct monitor *monitor)
{
	ALLOW(control(monitor, OP_RESET), EBUSY,
	      monitor->draft.config.flags & PMUCTL_CONFIG_BY_TASK ? EINVAL : 0);
}

void snapshot(struct monitor *monitor)
{
	ALLOW(control(monitor, OP_SNAPSHOT), 0);
}
