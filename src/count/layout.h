/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a monitor its sites, and those their contexts. */
#ifndef PMUCTL_LAYOUT_H
#define PMUCTL_LAYOUT_H

#include "count/monitor.h"

/* The sites of CPUs, as yet without contexts. After a failure, they are still to destroy. */
int pmuctl_layout_create(struct pmuctl_monitor *monitor);
/* Before the monitor's first member. */
int pmuctl_layout_prepare_accounts(struct pmuctl_monitor *monitor);
void pmuctl_layout_destroy(struct pmuctl_monitor *monitor);

/*
 * For one of the monitor's CPUs that has been online and claimed: only then is it known
 * which PMUs serve it, and what its domains are. These run in its hotplug callback, or
 * before the monitor is in use, the second with hotplug held off. They can be repeated.
 */
int pmuctl_layout_equip_cpu(struct pmuctl_monitor *monitor, unsigned int cpu);
int pmuctl_layout_add_domains(struct pmuctl_monitor *monitor, unsigned int cpu);

#endif
