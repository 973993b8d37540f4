// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

static int attach(struct pmuctl_monitor *monitor, const struct pmuctl_task *tasks,
		  uint32_t nr, struct pmuctl_refusal *refusal)
{
	struct pmuctl_attach request = {
		.size = sizeof(request),
		.refusal.index = PMUCTL_NO_INDEX,
		.tasks = (uintptr_t)tasks,
		.nr_tasks = nr,
		.task_size = sizeof(*tasks),
	};
	int err = pmuctl_call(monitor, PMUCTL_IOC_ATTACH, &request);

	*refusal = request.refusal;
	return err;
}

static int attach_together(struct pmuctl_monitor *monitor, const pid_t *pids,
			   uint32_t nr, uint32_t flags, struct pmuctl_refusal *refusal)
{
	struct pmuctl_task one = {}, *tasks = nr > 1 ? calloc(nr, sizeof(*tasks)) : &one;
	int err;

	if (!tasks)
		return -ENOMEM;
	for (uint32_t i = 0; i < nr; i++)
		tasks[i] = (struct pmuctl_task){ .pid = pids[i], .flags = flags };
	err = attach(monitor, tasks, nr, refusal);
	if (tasks != &one)
		free(tasks);
	return err;
}

/* If the proof cannot be opened, the module says whether that matters. */
static int attach_with_proof(struct pmuctl_monitor *monitor, pid_t pid, uint32_t flags,
			     struct pmuctl_refusal *refusal)
{
	struct pmuctl_task task = { .pid = pid, .flags = flags };
	char path[32];
	int err;

	snprintf(path, sizeof(path), "/proc/%d/auxv", pid);
	task.proof_fd = open(path, O_RDONLY | O_CLOEXEC);
	if (task.proof_fd < 0)
		return attach(monitor, &task, 1, refusal);

	task.flags |= PMUCTL_TASK_PROOF;
	err = attach(monitor, &task, 1, refusal);
	close(task.proof_fd);
	return err;
}

int pmuctl_attach_tasks(struct pmuctl_monitor *monitor, const pid_t *pids,
			uint32_t nr_pids, uint32_t flags,
			struct pmuctl_refusal *refusal)
{
	struct pmuctl_refusal unwanted;

	if (!refusal)
		refusal = &unwanted;
	*refusal = (struct pmuctl_refusal){ .index = PMUCTL_NO_INDEX };
	if (monitor->rights & PMUCTL_RIGHT_ANY_TASK || !nr_pids)
		return attach_together(monitor, pids, nr_pids, flags, refusal);

	/* One at a time, or many tasks would use up the descriptors. */
	for (uint32_t i = 0; i < nr_pids; i++) {
		int err = attach_with_proof(monitor, pids[i], flags, refusal);

		if (!err)
			continue;
		if (refusal->index != PMUCTL_NO_INDEX)
			refusal->index = (int32_t)i;
		return err;
	}
	return 0;
}
