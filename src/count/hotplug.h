/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_HOTPLUG_H
#define PMUCTL_HOTPLUG_H

struct pmuctl_monitor;

/*
 * Sets a monitor up on those of its CPUs that are online, and on the others when
 * they come. After a failure there is nothing to remove.
 */
int pmuctl_hotplug_add(struct pmuctl_monitor *monitor);
void pmuctl_hotplug_remove(struct pmuctl_monitor *monitor);

int pmuctl_hotplug_init(void);
void pmuctl_hotplug_exit(void);

#endif
