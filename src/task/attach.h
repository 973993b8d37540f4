/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ATTACH_H
#define PMUCTL_ATTACH_H

#include "count/monitor.h"

int pmuctl_attach_tasks(struct pmuctl_monitor *monitor, struct pmuctl_attach *attach);
/* As the monitor's first member, and with an account. */
int pmuctl_attach_caller(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal);

#endif
