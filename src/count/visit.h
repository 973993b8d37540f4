/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_VISIT_H
#define PMUCTL_VISIT_H

#include "count/monitor.h"
#include "count/site.h"

struct pmuctl_errand {
	/* On the caller's CPU: does what can be done from there, and says if more is needed. */
	bool (*needs_visit)(struct pmuctl_site *site);
	/* Where the site can be touched, in a section. Optional if that is never needed. */
	void (*act)(struct pmuctl_site *site);
	bool starts;
};

/*
 * Runs an errand for the monitor's sites that go with these CPUs, with one IPI at
 * most for each other CPU, all sent at once. It needs the monitor's lock, and
 * hotplug held off.
 */
void pmuctl_visit(struct pmuctl_monitor *monitor, const struct cpumask *cpus,
		  const struct pmuctl_errand *errand);

#endif
