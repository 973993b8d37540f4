// SPDX-License-Identifier: MIT
/* Start, stop, reset and read. */
#include "internal.h"

int pmuctl_set_options(struct pmuctl_monitor *monitor, uint32_t options)
{
	if (options & ~PMUCTL_OPTION_AFFINITY)
		return -EINVAL;
	if (options & PMUCTL_OPTION_AFFINITY)
		pmuctl_affinity_find_isolated(monitor);
	monitor->options = options;
	return 0;
}

static int control(struct pmuctl_monitor *monitor, unsigned long command,
		   const void *cpus, uint32_t cpus_size)
{
	if (monitor->options & PMUCTL_OPTION_AFFINITY)
		return pmuctl_affinity_call(monitor, command, cpus, cpus_size);
	return pmuctl_call_cpus(monitor, command, cpus, cpus_size);
}

int pmuctl_start_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size)
{
	return control(monitor, PMUCTL_IOC_START, cpus, cpus_size);
}

int pmuctl_stop_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size)
{
	return control(monitor, PMUCTL_IOC_STOP, cpus, cpus_size);
}

int pmuctl_reset_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size)
{
	/* The module refuses only if the reads are direct, which is not to show. */
	if (monitor->follows_self)
		return -EBUSY;
	/* Tasks' rows cannot be reset one CPU at a time. */
	if (monitor->is_by_task)
		return pmuctl_call_cpus(monitor, PMUCTL_IOC_RESET, cpus, cpus_size);
	return control(monitor, PMUCTL_IOC_RESET, cpus, cpus_size);
}

int pmuctl_read_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size,
		     enum pmuctl_rows rows, struct pmuctl_value *values, uint32_t nr,
		     uint32_t size)
{
	struct pmuctl_read request = {
		.size = sizeof(request),
		.rows = rows,
		.values = (uintptr_t)values,
		.nr_values = nr,
		.value_size = size,
		.cpus = (uintptr_t)cpus,
		.cpus_size = cpus ? cpus_size : 0,
	};

	if (monitor->options & PMUCTL_OPTION_AFFINITY) {
		int err = pmuctl_affinity_call(monitor, PMUCTL_IOC_SNAPSHOT, cpus, cpus_size);

		if (err)
			return err;
		request.flags = PMUCTL_READ_SNAPSHOT;
	}
	return pmuctl_call(monitor, PMUCTL_IOC_READ, &request);
}

int pmuctl_start(struct pmuctl_monitor *monitor)
{
	return pmuctl_start_cpus(monitor, NULL, 0);
}

int pmuctl_stop(struct pmuctl_monitor *monitor)
{
	return pmuctl_stop_cpus(monitor, NULL, 0);
}

int pmuctl_reset(struct pmuctl_monitor *monitor)
{
	return pmuctl_reset_cpus(monitor, NULL, 0);
}

int pmuctl_read_values(struct pmuctl_monitor *monitor, enum pmuctl_rows rows,
		       struct pmuctl_value *values, uint32_t nr, uint32_t size)
{
	return pmuctl_read_cpus(monitor, NULL, 0, rows, values, nr, size);
}

int pmuctl_read_ledgers(struct pmuctl_monitor *monitor,
			struct pmuctl_ledger *ledgers, uint32_t nr, uint32_t size)
{
	struct pmuctl_read request = {
		sizeof(request), PMUCTL_ROWS_TOTAL, (uintptr_t)ledgers, nr, size
	};

	return pmuctl_call(monitor, PMUCTL_IOC_READ_LEDGER, &request);
}

int pmuctl_read_tasks(struct pmuctl_monitor *monitor, struct pmuctl_task_info *tasks,
		      uint32_t nr, uint32_t size)
{
	struct pmuctl_read request = {
		sizeof(request), PMUCTL_ROWS_BY_TASK, (uintptr_t)tasks, nr, size
	};

	return pmuctl_call(monitor, PMUCTL_IOC_READ_TASKS, &request);
}
