// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "actor.h"

static const char *const names[NR_KINDS] = {
	[OP_OPEN] = "open", "close", "dup", "poll",
	[OP_INFO] = "INFO", "PMU_INFO", "EVENT_INFO", "CONFIGURE", "ATTACH", "DIRECT",
	[OP_START] = "START", "STOP", "RESET", "SNAPSHOT", "READ", "READ_LEDGER", "READ_TASKS",
	[OP_INVALID] = "invalid call", "mmap", "munmap", "mremap", "read a ring", "scribble",
	[OP_DIRECT_READ] = "direct read",
	[OP_FORK] = "fork", "new thread", "exec", "setuid exec", "rename", "map code",
	[OP_DUMPABLE] = "set dumpable", "migrate", "exit", "kill", "move to a cgroup",
	[OP_CGROUP_REMOVE] = "remove a cgroup",
	[OP_HOTPLUG] = "hotplug", "suspend", "deep idle", "count with perf", "watchdog",
	[OP_DRIVER_LOAD] = "load a driver", "unload a driver", "rmmod in use", "rmmod", "insmod",

	[SAW_TASK_COUNT] = "counts of tasks", "counts of CPUs", "counts of cgroups",
	[SAW_DRIVER_COUNT] = "counts of the driver", "counts of energy", "rows by task",
	[SAW_SCALED] = "scaled values", "evicted values",
	[SAW_SAMPLE] = "samples", "chains", "stack copies", "side-band records", "readings",
	[SAW_LOST] = "LOST records", "throttles",
	[SAW_ORPHAN] = "reads after a close", "closes under a call", "failed allocations",
	[SAW_AUDIT] = "bystander's audits",
};

static struct {
	atomic_ulong total;
	atomic_ulong tried[NR_KINDS];
	atomic_ulong succeeded[NR_KINDS];
	bool excused[NR_KINDS];
} *tallies;

void tally_init(void)
{
	tallies = share(sizeof(*tallies));
}

bool tally(enum kind kind, bool succeeded)
{
	tallies->total++;
	tallies->tried[kind]++;
	tallies->succeeded[kind] += succeeded;
	return succeeded;
}

void saw(enum kind kind)
{
	tallies->succeeded[kind]++;
}

void tally_excuse(enum kind kind)
{
	tallies->excused[kind] = true;
}

const char *tally_name(enum kind kind)
{
	return names[kind];
}

uint64_t tally_total(void)
{
	return tallies->total;
}

uint64_t tally_successes(enum kind kind)
{
	return tallies->succeeded[kind];
}

const char *tally_find_missing(void)
{
	for (int kind = 0; kind < NR_KINDS; kind++) {
		if (!tallies->succeeded[kind] && !tallies->excused[kind])
			return names[kind];
	}
	return NULL;
}

void tally_print(void)
{
	printf("# %-22s %9s %9s\n", "operation", "made", "succeeded");
	for (int kind = 0; kind < NR_KINDS; kind++) {
		if (kind == NR_OPERATIONS)
			printf("# %-22s %9s\n", "checked", "seen");
		printf("#   %-20s", names[kind]);
		if (tallies->excused[kind])
			printf(" not possible in this guest\n");
		else if (kind < NR_OPERATIONS)
			printf(" %9lu %9lu\n", tallies->tried[kind], tallies->succeeded[kind]);
		else
			printf(" %9lu\n", tallies->succeeded[kind]);
	}
}
