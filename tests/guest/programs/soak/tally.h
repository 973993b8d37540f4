/* SPDX-License-Identifier: GPL-2.0-only */
/* What all processes have done and seen. A run that lacks any of it has failed. */
#ifndef SOAK_TALLY_H
#define SOAK_TALLY_H

#include <stdbool.h>
#include <stdint.h>

enum kind {
	/* Calls on the module */
	OP_OPEN, OP_CLOSE, OP_DUP, OP_POLL,
	OP_INFO, OP_PMU_INFO, OP_EVENT_INFO, OP_CONFIGURE, OP_ATTACH, OP_DIRECT,
	OP_START, OP_STOP, OP_RESET, OP_SNAPSHOT, OP_READ, OP_READ_LEDGER, OP_READ_TASKS,
	OP_INVALID, OP_MMAP, OP_MUNMAP, OP_MREMAP, OP_DRAIN, OP_SCRIBBLE, OP_DIRECT_READ,
	/* What it must react to */
	OP_FORK, OP_THREAD, OP_EXEC, OP_SETUID_EXEC, OP_RENAME, OP_MAP_CODE, OP_DUMPABLE,
	OP_MIGRATE, OP_EXIT, OP_KILL, OP_CGROUP_MOVE, OP_CGROUP_REMOVE,
	OP_HOTPLUG, OP_SUSPEND, OP_DEEP_IDLE, OP_PERF, OP_WATCHDOG,
	OP_DRIVER_LOAD, OP_DRIVER_UNLOAD, OP_RMMOD_IN_USE, OP_RMMOD, OP_INSMOD,
	NR_OPERATIONS,

	/* Signs that those went deep. They do not count as operations. */
	SAW_TASK_COUNT = NR_OPERATIONS, SAW_CPU_COUNT, SAW_CGROUP_COUNT, SAW_DRIVER_COUNT,
	SAW_ENERGY, SAW_TASK_ROW, SAW_SCALED, SAW_EVICTED,
	SAW_SAMPLE, SAW_CHAIN, SAW_STACK, SAW_SIDEBAND, SAW_READING, SAW_LOST, SAW_THROTTLE,
	SAW_ORPHAN, SAW_CLOSED_UNDER_CALL, SAW_NO_MEMORY, SAW_AUDIT,
	NR_KINDS
};

void tally_init(void);
/* Returns whether it succeeded. An invalid call succeeds by being refused. */
bool tally(enum kind kind, bool succeeded);
void saw(enum kind kind);
/* This guest has no means for it. */
void tally_excuse(enum kind kind);

const char *tally_name(enum kind kind);
uint64_t tally_total(void);
uint64_t tally_successes(enum kind kind);
/* The name of a kind that has never succeeded, or NULL. */
const char *tally_find_missing(void);
void tally_print(void);

#endif
