/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_VALUE_H
#define PMUCTL_VALUE_H

#include "count/growth.h"
#include "count/monitor.h"

/* One event's sum over these CPUs, from their latest snapshots. */
struct pmuctl_value pmuctl_value_of(const struct pmuctl_monitor *monitor, u32 index,
				    const struct cpumask *cpus);

/* These two are for an event that is supported, and are safe in an NMI. */
struct pmuctl_value pmuctl_value_from(const struct pmuctl_monitor *monitor, u32 index,
				      const struct pmuctl_growth *growth);
enum pmuctl_state pmuctl_value_judge(const struct pmuctl_monitor *monitor, u32 index,
				     const struct pmuctl_growth *growth);

#endif
