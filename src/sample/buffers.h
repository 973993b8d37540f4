/* SPDX-License-Identifier: GPL-2.0-only */
/* A monitor's rings as a whole, and the memory that they pin. */
#ifndef PMUCTL_BUFFERS_H
#define PMUCTL_BUFFERS_H

#include "count/monitor.h"

int pmuctl_buffers_check(const struct pmuctl_monitor *monitor, struct pmuctl_config *config);
/* Gives each site a ring. After a failure, they are still to destroy. */
int pmuctl_buffers_create(struct pmuctl_monitor *monitor, struct pmuctl_config *config);
void pmuctl_buffers_destroy(struct pmuctl_monitor *monitor);
int pmuctl_buffers_map(struct pmuctl_monitor *monitor, struct vm_area_struct *vma);
bool pmuctl_buffers_poll(struct pmuctl_monitor *monitor);

#endif
