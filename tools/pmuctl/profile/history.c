// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "profile/history.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/proc.h"

#define FEW_TASKS 256

/* A process is its leader, which stays until all its threads have exited. */
struct task {
	uint32_t tid;
	struct task *leader;
	char name[16];
	bool exited;
	size_t nr_threads;	/* besides the leader */
	struct space space;
	uint64_t gone_by;	/* a time, if it was found to be gone with no EXIT record */
};

struct search {
	uint64_t time;
	uint32_t *tids;
	size_t nr;
};

static int compare_tids(const void *a, const void *b)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;

	return (left > right) - (left < right);
}

static struct task *find(const struct history *history, uint32_t tid)
{
	struct task **found = tfind(&tid, &history->tasks, compare_tids);

	return found ? *found : NULL;
}

static void remove_task(struct history *history, struct task *task)
{
	tdelete(task, &history->tasks, compare_tids);
	history->nr_tasks--;
	space_clear(&task->space, &history->sources);
	free(task);
}

static void end_task(struct history *history, struct task *task)
{
	struct task *leader;

	if (!task)
		return;
	leader = task->leader;
	if (task == leader) {
		leader->exited = true;
	} else {
		leader->nr_threads--;
		remove_task(history, task);
	}
	if (leader->exited && !leader->nr_threads)
		remove_task(history, leader);
}

/* Lost records can leave a tid in the wrong process. */
static struct task *get_in(struct history *history, struct task *leader, uint32_t tid)
{
	struct task *task = find(history, tid);

	if (task && task->leader != (leader ?: task)) {
		end_task(history, task);
		task = find(history, tid);
	}
	if (task)
		return task;

	task = allocate(1, sizeof(*task));
	*task = (struct task){ tid, leader ?: task };
	if (leader)
		leader->nr_threads++;
	check_memory(tsearch(task, &history->tasks, compare_tids));
	history->nr_tasks++;
	return task;
}

static struct task *get(struct history *history, uint32_t pid, uint32_t tid)
{
	struct task *leader = get_in(history, NULL, pid);

	return tid == pid ? leader : get_in(history, leader, tid);
}

static void apply_fork(struct history *history, const struct task_body *body)
{
	struct task *child = get(history, body->pid, body->tid);
	const struct task *parent = find(history, body->ptid) ?: find(history, body->ppid);

	child->exited = false;
	child->gone_by = 0;
	if (parent == child)
		return;
	snprintf(child->name, sizeof(child->name), "%s", parent ? parent->name : "");
	if (body->pid != body->tid)
		return;
	space_clear(&child->space, &history->sources);
	if (parent)
		space_copy(&child->space, &parent->leader->space);
}

static void apply_name(struct history *history, const struct comm_body *body, bool is_exec)
{
	struct task *task = get(history, body->pid, body->tid);

	snprintf(task->name, sizeof(task->name), "%s", (const char *)(body + 1));
	if (!is_exec)
		return;
	/* A thread that execs takes the place of the leader, which exits. */
	task->exited = false;
	space_clear(&task->space, &history->sources);
}

static void check_task(const void *node, VISIT visit, void *context)
{
	struct task *task = *(struct task *const *)node;
	struct search *search = context;

	if (visit != postorder && visit != leaf)
		return;
	if (!task->gone_by && !proc_is_alive((pid_t)task->tid)) {
		task->gone_by = clock_read(CLOCK_MONOTONIC);
	} else if (task->gone_by && task->gone_by < search->time) {
		search->tids = grow(search->tids, search->nr, sizeof(*search->tids));
		search->tids[search->nr++] = task->tid;
	}
}

/* We get no EXIT record if it is lost, nor for a child that is not followed. */
static void end_the_gone(struct history *history, uint64_t time)
{
	struct search search = { time };

	twalk_r(history->tasks, check_task, &search);
	for (size_t i = 0; i < search.nr; i++)
		end_task(history, find(history, search.tids[i]));
	free(search.tids);
	history->nr_checked = history->nr_tasks;
}

void history_apply(struct history *history, const struct perf_event_header *record)
{
	const void *body = record + 1;
	const struct comm_body *ids = body;

	switch (record->type) {
	case PERF_RECORD_MMAP2:
		if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
			space_add(&history->kernel, &history->sources, record);
		else
			space_add(&get_in(history, NULL, ids->pid)->space, &history->sources,
				  record);
		break;
	case PERF_RECORD_COMM:
		apply_name(history, ids, record->misc & PERF_RECORD_MISC_COMM_EXEC);
		break;
	case PERF_RECORD_FORK:
		apply_fork(history, body);
		break;
	case PERF_RECORD_EXIT:
		end_task(history, find(history, ((const struct task_body *)body)->tid));
		break;
	default:
		return;
	}
	if (history->nr_tasks > history->nr_checked + history->nr_checked / 8 + FEW_TASKS)
		end_the_gone(history, sink_time_of(record));
}

static void tell_task(const void *node, VISIT visit, void *sink)
{
	const struct task *task = *(struct task *const *)node;
	struct comm_body body = { task->leader->tid, task->tid };

	if (visit != postorder && visit != leaf)
		return;
	if (*task->name)
		sink_add_record(sink, PERF_RECORD_COMM, 0, &body, sizeof(body), task->name, 0);
	space_tell(&task->space, task->tid, sink);
}

void history_tell(const struct history *history, const struct sink *sink)
{
	space_tell(&history->kernel, UINT32_MAX, sink);
	twalk_r(history->tasks, tell_task, (void *)sink);
}

void history_free(struct history *history)
{
	while (history->tasks)
		remove_task(history, *(struct task **)history->tasks);
	space_clear(&history->kernel, &history->sources);
}
