/* SPDX-License-Identifier: GPL-2.0-only */
/* What metrics need to know of the machine. */
#ifndef PMUCTL_METRICS_HOST_H
#define PMUCTL_METRICS_HOST_H

#include "events/list.h"
#include "measure/device.h"

/* Sets of them are kept in a word. */
#define MAX_CORE_KINDS 64

struct core_kind {
	uint32_t pmu;
	char name[PMUCTL_NAME_SIZE];	/* the PMU's */
	char cpu_id[64];	/* such as GenuineIntel-6-6A-6 or Arm-41-D49-r0p2 */
	unsigned int slots;	/* in a cycle; 0 if the kernel does not tell */
};

struct metric_host {
	struct core_kind *kinds;	/* of the CPUs that will be measured */
	size_t nr_kinds;
	bool has_smt;
	bool is_user_only;	/* events will get ":u" */
	/*
	 * Parses events into an empty list. Returns NULL if they can be counted, and
	 * else a message to free, with the module's reason if that refused them.
	 */
	char *(*check)(const struct metric_host *host, const char *text, struct event_list *list,
		       uint32_t *reason);
	const struct device *device;
	const struct cpus *cpus;
};

static inline uint64_t metric_host_all_kinds(const struct metric_host *host)
{
	return host->nr_kinds ? UINT64_MAX >> (MAX_CORE_KINDS - host->nr_kinds) : 0;
}

/* cpus may be NULL, for all. */
void metric_host_init(struct metric_host *host, const struct device *device,
		      const struct cpus *cpus);
void metric_host_free(struct metric_host *host);

#endif
