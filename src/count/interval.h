/* SPDX-License-Identifier: GPL-2.0-only */
/* Readings that the module takes on its own timers, and writes to the rings. */
#ifndef PMUCTL_INTERVAL_H
#define PMUCTL_INTERVAL_H

#include "count/monitor.h"

struct pmuctl_site;

/* The room in a ring with which this many events can be read. */
static inline size_t pmuctl_interval_room(u32 nr_events)
{
	return nr_events * (sizeof(struct pmuctl_reading_record) + sizeof(struct pmuctl_value));
}

/* In a section, for an active site: it is read at the end of this interval. */
void pmuctl_interval_enlist(struct pmuctl_site *site);

/* These do nothing for a monitor that has no intervals. The first needs its rings. */
int pmuctl_interval_create(struct pmuctl_monitor *monitor);
void pmuctl_interval_begin(struct pmuctl_monitor *monitor);
/* When no site can become active any more. */
void pmuctl_interval_cancel(struct pmuctl_monitor *monitor);
void pmuctl_interval_destroy(struct pmuctl_monitor *monitor);

/* In the CPU's hotplug callback, while it is claimed. */
void pmuctl_interval_set_offline(struct pmuctl_monitor *monitor, bool offline);
/* After a hotplug, finds a CPU for each domain that is left without one. */
void pmuctl_interval_adopt_domains(struct pmuctl_monitor *monitor);

#endif
