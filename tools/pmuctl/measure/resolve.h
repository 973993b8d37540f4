/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_RESOLVE_H
#define PMUCTL_MEASURE_RESOLVE_H

#include "events/list.h"
#include "measure/device.h"

/* For --event-db. The list is read when the first event is resolved. */
void resolve_add_event_db(const char *path);
/* This machine's names. It lasts as long as the program. A bad list ends the program. */
struct pmuctl_catalog *resolve_catalog(const struct device *device);
/* Completes the events whose meaning depends on the machine. A mistake ends the program. */
void resolve_pmu_events(const struct device *device, struct event_list *list);
/* Adds and completes events. Returns NULL; or a message to free, and adds none. */
char *event_list_try(const struct device *device, struct event_list *list, const char *text);

#endif
