/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's limits. docs/security.md states them for users. */
#ifndef PMUCTL_BOUNDS_H
#define PMUCTL_BOUNDS_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/sizes.h>

#define PMUCTL_MAX_EVENTS	16384
/* Of all unprivileged monitors, on one task. */
#define PMUCTL_MAX_TASK_EVENTS	4096
#define PMUCTL_MAX_TASK_MONITORS 64
#define PMUCTL_MAX_TASKS	SZ_1M
#define PMUCTL_MAX_CPUS		16384
#define PMUCTL_MAX_PERIOD	BIT_ULL(62)
#define PMUCTL_MAX_RING_PAGES	(SZ_1G / PAGE_SIZE)
#define PMUCTL_MAX_SAMPLE_RATE	100000
#define PMUCTL_MAX_CHAIN_DEPTH	1024
/* A header has 16 bits for it. */
#define PMUCTL_MAX_RECORD_SIZE	(SZ_64K - 8)
#define PMUCTL_MIN_TURN_US	1000
#define PMUCTL_DEFAULT_TURN_US	4000
#define PMUCTL_MAX_TURN_US	60000000
#define PMUCTL_MIN_INTERVAL_NS	100000ULL
#define PMUCTL_MAX_INTERVAL_NS	(86400 * 1000000000ULL)
/* What a user may have in rings, for each CPU, before RLIMIT_MEMLOCK counts. */
#define PMUCTL_FREE_RING_PAGES	(SZ_512K / PAGE_SIZE + 1)
/* A thread that measures itself has a monitor of its own. */
#define PMUCTL_USER_MONITORS	16384

/* Each is one part in so many of the machine's memory. */
#define PMUCTL_RING_MEMORY_SHARE	2	/* all rings */
#define PMUCTL_USER_MEMORY_SHARE	16	/* the rest of one user's monitors */
#define PMUCTL_ROOT_MEMORY_SHARE	4	/* likewise, with CAP_SYS_RESOURCE */
#define PMUCTL_CLOSED_MEMORY_SHARE	64	/* monitors that wait to be freed */

static_assert(CONFIG_NR_CPUS <= PMUCTL_MAX_CPUS);

#endif
