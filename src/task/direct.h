/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread that reads its counters itself, with a page that says how. */
#ifndef PMUCTL_DIRECT_H
#define PMUCTL_DIRECT_H

#include <linux/mm_types.h>

#include "bounds.h"
#include "count/monitor.h"

/* In pages. It is past those of the rings, and fits a 32-bit off_t with any size of page. */
#define PMUCTL_DIRECT_OFFSET	PMUCTL_MAX_CPUS

struct pmuctl_site;

/* Under the monitor's lock. */
int pmuctl_direct_attach(struct pmuctl_monitor *monitor, struct pmuctl_direct_request *request);
int pmuctl_direct_map(struct pmuctl_monitor *monitor, struct vm_area_struct *vma);
/* These two take any monitor. The first is for when its sites have left, and its hooks not yet. */
void pmuctl_direct_revoke(struct pmuctl_monitor *monitor);
void pmuctl_direct_destroy(struct pmuctl_monitor *monitor);

/* In a section, on the thread's CPU. */
void pmuctl_direct_arrive(struct pmuctl_site *site);
void pmuctl_direct_depart(struct pmuctl_site *site);

#endif
