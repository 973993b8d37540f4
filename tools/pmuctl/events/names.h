/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's names for the generic events. */
#ifndef PMUCTL_EVENTS_NAMES_H
#define PMUCTL_EVENTS_NAMES_H

#include <stdbool.h>
#include <stdint.h>

#include <pmuctl.h>

struct event_name {
	char name[PMUCTL_NAME_SIZE];
};

/* With rNNNN for what has no name. */
void event_name_of(uint32_t type, uint64_t config, struct event_name *event);
bool event_is_clock(uint32_t type, uint64_t config);

#endif
