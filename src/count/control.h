/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be done to a configured monitor, on some of its CPUs, under its lock. */
#ifndef PMUCTL_CONTROL_H
#define PMUCTL_CONTROL_H

#include "count/monitor.h"

void pmuctl_control_start(struct pmuctl_monitor *monitor, const struct cpumask *cpus);
void pmuctl_control_stop(struct pmuctl_monitor *monitor, const struct cpumask *cpus);
void pmuctl_control_snapshot(struct pmuctl_monitor *monitor, const struct cpumask *cpus);
int pmuctl_control_check_reset(const struct pmuctl_monitor *monitor, bool all_cpus);
void pmuctl_control_reset(struct pmuctl_monitor *monitor, const struct cpumask *cpus);
/* Afterwards, no CPU holds on to any of its sites. */
void pmuctl_control_close(struct pmuctl_monitor *monitor);

#endif
