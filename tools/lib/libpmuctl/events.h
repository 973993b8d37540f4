/* SPDX-License-Identifier: MIT */
/*
 * Events by name, in the syntax of "pmuctl stat -e". libpfm4 and jansson are
 * loaded only when a name or a list needs them.
 *
 * A function that returns int gives a negative errno on failure. Once its events
 * are added, a set may be shared by threads.
 */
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

/*
 * In these two, monitor tells which PMUs there are. With NULL, the device is
 * opened for a moment if need be. After a failure, nothing was added.
 *
 * The first reads a vendor's event list, from a file or a folder, for the names
 * that follow. Without it, they are looked up in the one that PMUCTL_EVENT_DB names.
 */
int pmuctl_events_load(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		       const char *path);
/* text is such as "cycles:u,{instructions,r11}:k,uops_issued.any". */
int pmuctl_events_add(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		      const char *text);

/*
 * After a failure: a line with its cause and the next step. Like errno, it is
 * the calling thread's, and lasts until that thread's next call.
 */
const char *pmuctl_events_error(const struct pmuctl_events *events);

uint32_t pmuctl_events_count(const struct pmuctl_events *events);
/* NULL beyond the last. It lasts as long as the set, and shows a ":u" that configuring added. */
const char *pmuctl_events_name(const struct pmuctl_events *events, uint32_t index);
/* A count times the result is in *unit. For most events, these are 1 and "". */
double pmuctl_events_scale(const struct pmuctl_events *events, uint32_t index, const char **unit);
/* size is that of *event. -E2BIG means that the event needs a newer structure. */
int pmuctl_events_get(const struct pmuctl_events *events, uint32_t index,
		      struct pmuctl_event *event, uint32_t size);

/*
 * pmuctl_configure() with these events; the caller sets the rest of config.
 * Without the right to kernel mode, events whose modes were not chosen count
 * user mode. A weak group that does not fit is broken up.
 */
int pmuctl_events_configure(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
			    struct pmuctl_config *config);

#ifdef __cplusplus
}
#endif

#endif
