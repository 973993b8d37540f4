/* SPDX-License-Identifier: GPL-2.0-only */
/* The library's calls, with failures put into words. */
#ifndef PMUCTL_MEASURE_DEVICE_H
#define PMUCTL_MEASURE_DEVICE_H

#include <stdbool.h>

#include <libpmuctl.h>

#include "util/cpus.h"

#define NO_PMU_CAUSE "this machine has no hardware PMU that pmuctl can drive"

struct device {
	struct pmuctl_monitor *monitor;
	struct pmuctl_info info;
};

void device_open(struct device *device);
/* Start with a pmu that is zero, but for its options. cpus may be NULL. */
bool device_next_pmu(const struct device *device, struct pmuctl_pmu_info *pmu,
		     struct cpus *cpus);
/* Whether there is one, even if it does not count. */
bool device_has_core_pmu(const struct device *device);
/* Returns why the event cannot be counted in user mode, if there is a reason. */
enum pmuctl_reason device_check_event(const struct device *device, struct pmuctl_event event);
/* For calls that have no reason to fail. */
void device_expect(int result, const char *action);

#endif
