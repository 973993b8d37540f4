// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "events/generic.h"
#include "events/names.h"

void event_name_of(uint32_t type, uint64_t config, struct event_name *event)
{
	struct pmuctl_generic generic;

	if (pmuctl_generic_of(type, config, &generic))
		snprintf(event->name, sizeof(event->name), "%s", generic.name);
	else
		snprintf(event->name, sizeof(event->name),
			 type == PMUCTL_TYPE_RAW ? "r%" PRIx64 : "unknown 0x%" PRIx64, config);
}

bool event_is_clock(uint32_t type, uint64_t config)
{
	return type == PMUCTL_TYPE_SOFTWARE &&
	       (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK);
}
