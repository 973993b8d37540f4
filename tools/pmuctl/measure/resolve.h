/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_RESOLVE_H
#define PMUCTL_MEASURE_RESOLVE_H

#include "events/list.h"
#include "measure/device.h"

/* Completes the events that were given as PMU/EVENT/. A mistake ends the program. */
void resolve_pmu_events(const struct device *device, struct event_list *list);
/* Adds and completes events. Returns NULL; or a message to free, and adds none. */
char *event_list_try(const struct device *device, struct event_list *list, const char *text);

#endif
