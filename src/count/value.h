/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_VALUE_H
#define PMUCTL_VALUE_H

#include "count/growth.h"
#include "count/monitor.h"

/* The sums of nr events over these CPUs, from their latest snapshots. */
void pmuctl_values_of(const struct pmuctl_monitor *monitor, u32 first, u32 nr,
		      const struct cpumask *cpus, struct pmuctl_value *values);

/* These two are for an event that is supported, and are safe in an NMI. */
struct pmuctl_value pmuctl_value_from(const struct pmuctl_monitor *monitor, u32 index,
				      const struct pmuctl_growth *growth);
enum pmuctl_state pmuctl_value_judge(const struct pmuctl_monitor *monitor, u32 index,
				     const struct pmuctl_growth *growth);

#endif
