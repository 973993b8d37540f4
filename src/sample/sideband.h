/* SPDX-License-Identifier: GPL-2.0-only */
/* The records that a profile needs to name code and tasks. */
#ifndef PMUCTL_SIDEBAND_H
#define PMUCTL_SIDEBAND_H

#include "count/monitor.h"

/*
 * A monitor of CPUs hears of every task; others are found through theirs. One
 * that samples the kernel hears of modules.
 */
void pmuctl_sideband_add(struct pmuctl_monitor *monitor);
void pmuctl_sideband_remove(struct pmuctl_monitor *monitor);

/* For the hooks. */
void pmuctl_sideband_fork(struct task_struct *child);
void pmuctl_sideband_exit_task(struct task_struct *task);
void pmuctl_sideband_rename(struct task_struct *task, const char *name, bool exec);
void pmuctl_sideband_map(struct vm_area_struct *vma);

int pmuctl_sideband_init(void);
void pmuctl_sideband_exit(void);

#endif
