/* SPDX-License-Identifier: MIT */
/*
 * An event as it was typed. Parsing needs no machine, and completes the generic
 * and raw events. The others are pending until pmuctl_resolve().
 */
#ifndef LIBPMUCTL_EVENTS_SPEC_H
#define LIBPMUCTL_EVENTS_SPEC_H

#include <pmuctl.h>

#include "events/words.h"

#define PMUCTL_MODE_FLAGS	(PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_KERNEL | \
				 PMUCTL_EVENT_NO_HYPERVISOR | PMUCTL_EVENT_HYPERVISOR)
#define PMUCTL_GUEST_FLAGS	(PMUCTL_EVENT_NO_GUEST | PMUCTL_EVENT_NO_HOST)
/* These are about a whole group, and stand on its first event. */
#define PMUCTL_GROUP_FLAGS	(PMUCTL_EVENT_PINNED | PMUCTL_EVENT_EXCLUSIVE)

/* What modifiers have asked to be counted. */
enum {
	PMUCTL_ASKS_USER	= 1 << 0,
	PMUCTL_ASKS_KERNEL	= 1 << 1,
	PMUCTL_ASKS_HYPERVISOR	= 1 << 2,
	PMUCTL_ASKS_GUEST	= 1 << 3,
	PMUCTL_ASKS_HOST	= 1 << 4,
	PMUCTL_ASKS_MODES	= PMUCTL_ASKS_USER | PMUCTL_ASKS_KERNEL | PMUCTL_ASKS_HYPERVISOR,
};

struct pmuctl_spec {
	struct pmuctl_event event;
	char *name;		/* as it is shown, with its modifiers */
	bool has_own_name;	/* by the term name=, which then is all of it */
	bool needs_colon;	/* before another modifier */
	bool is_weak;		/* its group may be broken up */
	unsigned int asked;

	const char *text;	/* all that was typed, while it is pending; else NULL */
	struct pmuctl_word head;	/* a PMU's name or an event's */
	struct pmuctl_word terms;	/* between the slashes */
	struct pmuctl_word modifiers;	/* those that stood right after the head */
	bool has_slashes;

	bool is_shared;		/* it counts a package or the like, whatever the target */
	/* For one that is in a unit of its own; else 0 and empty */
	double scale;
	char unit[PMUCTL_NAME_SIZE];
};

struct pmuctl_specs {
	struct pmuctl_spec *specs;
	size_t nr;
};

/* Adds the events of text, such as "cycles:u,{instructions,r11}:k". After a failure, none. */
int pmuctl_parse(struct pmuctl_specs *list, const char *text);
/* Frees those from the index nr on. */
void pmuctl_specs_truncate(struct pmuctl_specs *list, size_t nr);

/* A copy of a text that the pending events in it share. Returns NULL without memory. */
const char *pmuctl_text_new(const char *text);
/* These two take NULL too. */
const char *pmuctl_text_get(const char *text);
void pmuctl_text_put(const char *text);

int pmuctl_spec_copy(struct pmuctl_spec *to, const struct pmuctl_spec *from);
void pmuctl_spec_free(struct pmuctl_spec *spec);
/* Modes add up, as they do in perf: ":u" in a group with ":k" is both. */
void pmuctl_spec_ask(struct pmuctl_spec *spec, unsigned int asked);
/* Appends these letters to its name. */
int pmuctl_spec_show(struct pmuctl_spec *spec, const char *modifiers);
/* Whether, without privilege, an event whose modes were not chosen must get ":u". */
bool pmuctl_event_has_modes(const struct pmuctl_event *event, bool is_shared);
/* Parts the group that the refusal points at, if that is what it calls for. */
bool pmuctl_break_group(struct pmuctl_event *events, size_t nr,
			const struct pmuctl_refusal *refusal);

#endif
