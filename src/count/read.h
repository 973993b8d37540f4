/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_READ_H
#define PMUCTL_READ_H

#include "count/monitor.h"

/* These need the monitor's lock, and some of its CPUs. They return the number of rows. */
int pmuctl_read_values(struct pmuctl_monitor *monitor, const struct pmuctl_read *request,
		       const struct cpumask *cpus);
int pmuctl_read_ledgers(struct pmuctl_monitor *monitor, const struct pmuctl_read *request,
			const struct cpumask *cpus);
int pmuctl_read_tasks(struct pmuctl_monitor *monitor, const struct pmuctl_read *request);

#endif
