/* SPDX-License-Identifier: MIT */
/* Events by name, in perf's syntax. */
#ifndef LIBPMUCTL_EVENTS_H
#define LIBPMUCTL_EVENTS_H

#include <libpmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmuctl_events;

int pmuctl_events_new(struct pmuctl_events **events);
/* Takes NULL too. */
void pmuctl_events_free(struct pmuctl_events *events);
/* monitor resolves the names of PMUs, and may be NULL. After a failure, nothing was added. */
int pmuctl_events_add(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		      const char *text);
/* Why the last call failed; never NULL. */
const char *pmuctl_events_error(const struct pmuctl_events *events);
uint32_t pmuctl_events_count(const struct pmuctl_events *events);
const char *pmuctl_events_name(const struct pmuctl_events *events, uint32_t index);
/* Configures the monitor with these events, and the rest of config. */
int pmuctl_events_configure(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
			    struct pmuctl_config *config);

#ifdef __cplusplus
}
#endif

#endif
