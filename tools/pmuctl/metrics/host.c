// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "measure/refusal.h"
#include "measure/resolve.h"
#include "metrics/host.h"
#include "util/memory.h"
#include "util/proc.h"
#include "util/sysfs.h"

#define MIDR_OF_CPU SYSFS_CPUS "/cpu%u/regs/identification/midr_el1"

static unsigned long cpuinfo_number(const char *key)
{
	char *text = proc_find_value("/proc/cpuinfo", key);
	unsigned long number = text ? strtoul(text, NULL, 10) : 0;

	free(text);
	return number;
}

/* x86 is spelled as in perf's event lists. */
static void identify_x86(struct core_kind *kind)
{
	char *vendor = proc_find_value("/proc/cpuinfo", "vendor_id");

	snprintf(kind->cpu_id, sizeof(kind->cpu_id), "%s-%lu-%lX-%lX", vendor ? vendor : "unknown",
		 cpuinfo_number("cpu family"), cpuinfo_number("model"), cpuinfo_number("stepping"));
	free(vendor);
}

static void identify(struct core_kind *kind, const struct cpus *served, unsigned int nr_cpus)
{
	unsigned long midr = 0;

	for (unsigned int cpu = 0; cpu < nr_cpus && !midr; cpu++) {
		if (cpus_have(served, cpu))
			midr = sysfs_read_number(0, MIDR_OF_CPU, cpu);
	}
	if (!midr) {
		identify_x86(kind);
		return;
	}
	snprintf(kind->cpu_id, sizeof(kind->cpu_id), "Arm-%02lX-%03lX-r%lup%lu", midr >> 24 & 0xff,
		 midr >> 4 & 0xfff, midr >> 20 & 0xf, midr & 0xf);
	kind->slots = sysfs_read_number(0, SYSFS_PMUS "/%s/caps/slots", kind->name);
}

static bool overlap(const struct cpus *a, const struct cpus *b)
{
	for (size_t i = 0; i < sizeof(a->bits); i++) {
		if (a->bits[i] & b->bits[i])
			return true;
	}
	return false;
}

static char *check(const struct metric_host *host, const char *text, struct event_list *list,
		   uint32_t *reason)
{
	char *problem = event_list_try(host->device, list, text);
	struct pmuctl_config request = {
		.size = sizeof(request),
		.flags = PMUCTL_CONFIG_CHECK,
		.events = (uintptr_t)list->events,
		.nr_events = list->nr,
		.event_size = sizeof(*list->events),
		.cpus = (uintptr_t)host->cpus,
		.cpus_size = host->cpus ? sizeof(*host->cpus) : 0,
		.target = PMUCTL_TARGET_TASKS,
	};
	int err;

	*reason = PMUCTL_REASON_NONE;
	if (problem)
		return problem;
	if (host->is_user_only)
		event_list_default_to_user(list);
	err = pmuctl_configure(host->device->monitor, &request);
	*reason = request.refusal.reason;
	if (*reason)
		return refusal_explain(&request.refusal, text);
	device_expect(err, "try a metric's events");
	return NULL;
}

void metric_host_init(struct metric_host *host, const struct device *device,
		      const struct cpus *cpus)
{
	struct pmuctl_pmu_info pmu = { .options = PMUCTL_PMU_INFO_BRIEF };
	struct cpus served = {};

	*host = (struct metric_host){
		.has_smt = sysfs_read_number(0, SYSFS_CPUS "/smt/active"),
		.is_user_only = !(device->info.rights & PMUCTL_RIGHT_KERNEL),
		.check = check,
		.device = device,
		.cpus = cpus,
	};
	while (host->nr_kinds < MAX_CORE_KINDS && device_next_pmu(device, &pmu, &served)) {
		struct core_kind kind = { pmu.id };

		if (!(pmu.flags & PMUCTL_PMU_CORE) || (cpus && !overlap(cpus, &served)))
			continue;
		memcpy(kind.name, pmu.name, sizeof(kind.name));
		identify(&kind, &served, device->info.nr_cpus);
		host->kinds = grow(host->kinds, host->nr_kinds, sizeof(kind));
		host->kinds[host->nr_kinds++] = kind;
	}
}

void metric_host_free(struct metric_host *host)
{
	free(host->kinds);
}
