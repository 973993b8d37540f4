// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "libpmuctl/events.h"

#define MAX_EVENTS 64

struct pmuctl_events {
	struct pmuctl_event events[MAX_EVENTS];
	char names[MAX_EVENTS][64];
	uint32_t nr;
	char error[256];
};

/* By type, then by config. */
static const char *const names[2][6] = {
	{ "cycles", "instructions", "cache-references", "cache-misses", "branches",
	  "branch-misses" },
	{ "cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "" },
};

int pmuctl_events_new(struct pmuctl_events **events)
{
	*events = calloc(1, sizeof(**events));
	return *events ? 0 : -ENOMEM;
}

void pmuctl_events_free(struct pmuctl_events *events)
{
	free(events);
}

static int parse(const char *text, struct pmuctl_event *event)
{
	size_t length = strcspn(text, ":");
	char *end;

	*event = (struct pmuctl_event){};
	if (!strcmp(text + length, ":u"))
		event->flags = PMUCTL_EVENT_NO_KERNEL;
	else if (!strcmp(text + length, ":k"))
		event->flags = PMUCTL_EVENT_NO_USER;
	else if (text[length] || !length)
		return -EINVAL;
	for (event->type = 0; event->type < 2; event->type++) {
		for (event->config = 0; event->config < 6; event->config++) {
			const char *name = names[event->type][event->config];

			if (strlen(name) == length && !strncasecmp(name, text, length))
				return 0;
		}
	}
	event->type = PMUCTL_TYPE_RAW;
	event->config = strtoull(text + 1, &end, 16);
	return *text == 'r' && length > 1 && end == text + length ? 0 : -ENOENT;
}

int pmuctl_events_add(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		      const char *text)
{
	uint32_t nr = events->nr;

	do {
		int length, err;

		if (nr == MAX_EVENTS)
			return -ERANGE;
		text += strspn(text, " ");
		length = (int)strcspn(text, ",");
		snprintf(events->names[nr], sizeof(events->names[nr]), "%.*s", length, text);
		err = parse(events->names[nr], &events->events[nr]);
		if (err) {
			snprintf(events->error, sizeof(events->error),
				 "unknown event '%.*s'; see 'pmuctl list'", length, text);
			return err;
		}
		nr++;
		text += length;
	} while (*text++);
	events->nr = nr;
	return 0;
}

const char *pmuctl_events_error(const struct pmuctl_events *events)
{
	return events->error;
}

uint32_t pmuctl_events_count(const struct pmuctl_events *events)
{
	return events->nr;
}

const char *pmuctl_events_name(const struct pmuctl_events *events, uint32_t index)
{
	return index < events->nr ? events->names[index] : NULL;
}

int pmuctl_events_configure(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
			    struct pmuctl_config *config)
{
	struct pmuctl_event copy[MAX_EVENTS];
	int err;

	memcpy(copy, events->events, sizeof(copy));
	for (uint32_t i = 0; !(monitor->rights & PMUCTL_RIGHT_KERNEL) && i < events->nr; i++) {
		if (!copy[i].flags && copy[i].type != PMUCTL_TYPE_SOFTWARE)
			copy[i].flags = PMUCTL_EVENT_NO_KERNEL;
	}
	config->events = (uintptr_t)copy;
	config->nr_events = events->nr;
	config->event_size = sizeof(*copy);
	err = pmuctl_configure(monitor, config);
	config->events = 0;
	if (err)
		snprintf(events->error, sizeof(events->error), "%s",
			 pmuctl_reason_text(config->refusal.reason));
	return err;
}
