/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that describe the module. Each returns whether it got an answer. */
#ifndef SOAK_QUERIES_H
#define SOAK_QUERIES_H

#include "monitor.h"

bool describe_module(struct monitor *monitor, struct pmuctl_info *info);
bool describe_event(struct monitor *monitor, uint32_t pmu, uint32_t index, uint32_t options,
		    struct pmuctl_event_info *info);
/* Any that is neither a core's nor the software PMU. */
bool find_other_pmu(struct monitor *monitor, struct pmuctl_pmu_info *found);

void ask_anything(struct monitor *monitor);

#endif
