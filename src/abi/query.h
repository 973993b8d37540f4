/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands that describe the module and its PMUs. */
#ifndef PMUCTL_QUERY_H
#define PMUCTL_QUERY_H

#include "abi/access.h"

int pmuctl_query_info(const struct pmuctl_opener *opener,
		      struct pmuctl_info __user *argument);
int pmuctl_query_pmu(const struct pmuctl_opener *opener,
		     struct pmuctl_pmu_info __user *argument);
int pmuctl_query_event(struct pmuctl_event_info __user *argument);

#endif
