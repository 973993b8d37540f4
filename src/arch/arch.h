/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARCH_H
#define PMUCTL_ARCH_H

#include <uapi/linux/perf_event.h>

#define PMUCTL_CACHE_LOAD	PERF_COUNT_HW_CACHE_OP_READ
#define PMUCTL_CACHE_STORE	PERF_COUNT_HW_CACHE_OP_WRITE
#define PMUCTL_CACHE_PREFETCH	PERF_COUNT_HW_CACHE_OP_PREFETCH

/* The config of a PMUCTL_TYPE_CACHE event. */
#define PMUCTL_CACHE_CONFIG(cache, operation, result) \
	(PERF_COUNT_HW_CACHE_##cache | PMUCTL_CACHE_##operation << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/* Registers the machine's PMUs. Finding none is no error. */
int pmuctl_arch_init(void);
void pmuctl_arch_exit(void);
/*
 * Runs on a CPU that comes online, before it is claimed, and may add it to a
 * PMU's CPUs. It cannot register a PMU: hotplug is in progress.
 */
void pmuctl_arch_add_cpu(unsigned int cpu);

#endif
