/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_VALUE_H
#define PMUCTL_VALUE_H

#include "count/monitor.h"

/* Of the event with that index, from the latest snapshots of these CPUs. The row is left 0. */
struct pmuctl_value pmuctl_value_of(const struct pmuctl_monitor *monitor, u32 index,
				    const struct cpumask *cpus);

#endif
