/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of a command line. */
#ifndef PMUCTL_EVENTS_LIST_H
#define PMUCTL_EVENTS_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include "events/catalog.h"

#define BLANKS PMUCTL_BLANKS

/* Events that differ in these count different parts of a run. */
#define MODE_FLAGS ((PMUCTL_MODE_FLAGS | PMUCTL_GUEST_FLAGS) & ~PMUCTL_EVENT_NO_HYPERVISOR)
#define GROUP_FLAGS PMUCTL_GROUP_FLAGS

struct event_label {
	char *name;		/* as it was typed, with its modifiers */
	bool has_own_name;	/* by the term name=, which then is all of it */
	bool needs_colon;	/* before another modifier */
	bool has_modes;
	bool is_weak;		/* its group may be broken up */
	char *cgroup;		/* its name, or NULL */
	char *pmu;		/* the word before its slashes, unless that is a generic event */
	struct pmuctl_spec *pending;	/* until it is resolved, if it needs the machine */

	bool is_shared;		/* it counts a package or the like, whatever the target */
	/* For one that is in a unit of its own; else 0 and empty */
	double scale;
	char unit[PMUCTL_NAME_SIZE];
};

/* Two arrays side by side, since the module takes the first as it is. */
struct event_list {
	struct pmuctl_event *events;
	struct event_label *labels;
	size_t nr;
};

/*
 * Adds events in perf's syntax, such as "cycles:u,{instructions,r11}:k,power/energy-pkg/".
 * An event has a period only if a term gives it one. Returns NULL, or a message to free.
 */
char *event_list_parse(struct event_list *list, const char *text);
/* The same, but a mistake ends the program. */
void event_list_add(struct event_list *list, const char *text);
/* Completes the events that are pending. Returns NULL, or a message to free. */
char *event_list_resolve(struct event_list *list, struct pmuctl_catalog *catalog);
void event_list_add_copy(struct event_list *list, const struct event_list *from, size_t index);
/* The index of the first event of its group. */
size_t event_list_leader(const struct event_list *list, size_t index);
/* For a message: its name, and any cgroup's. To free. */
char *event_list_describe(const struct event_list *list, size_t index);
/* For the unprivileged: events that would include kernel mode unasked get ":u". Says if any did. */
bool event_list_default_to_user(struct event_list *list);
void event_list_free(struct event_list *list);

#endif
