// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/failure.h"
#include "events/spec.h"

struct shared_text {
	size_t nr_users;
	char text[];
};

static struct shared_text *shared_text_of(const char *text)
{
	return (struct shared_text *)(text - offsetof(struct shared_text, text));
}

const char *pmuctl_text_new(const char *text)
{
	size_t size = strlen(text) + 1;
	struct shared_text *shared = malloc(sizeof(*shared) + size);

	if (!shared)
		return NULL;
	shared->nr_users = 1;
	return memcpy(shared->text, text, size);
}

const char *pmuctl_text_get(const char *text)
{
	if (text)
		shared_text_of(text)->nr_users++;
	return text;
}

void pmuctl_text_put(const char *text)
{
	if (text && !--shared_text_of(text)->nr_users)
		free(shared_text_of(text));
}

void pmuctl_spec_free(struct pmuctl_spec *spec)
{
	free(spec->name);
	pmuctl_text_put(spec->text);
	*spec = (struct pmuctl_spec){};
}

void pmuctl_specs_truncate(struct pmuctl_specs *list, size_t nr)
{
	while (list->nr > nr)
		pmuctl_spec_free(&list->specs[--list->nr]);
	if (!nr) {
		free(list->specs);
		list->specs = NULL;
	}
}

int pmuctl_spec_copy(struct pmuctl_spec *to, const struct pmuctl_spec *from)
{
	*to = *from;
	to->name = strdup(from->name);
	to->text = pmuctl_text_get(from->text);
	if (to->name)
		return 0;
	pmuctl_spec_free(to);
	return pmuctl_fail_for_memory();
}

static uint32_t mode_flags(unsigned int asked)
{
	uint32_t flags = asked & PMUCTL_ASKS_USER ? 0 : PMUCTL_EVENT_NO_USER;
	bool hypervisor = asked & PMUCTL_ASKS_HYPERVISOR;

	if (!(asked & PMUCTL_ASKS_MODES))
		return 0;
	if (asked & PMUCTL_ASKS_KERNEL)
		return flags | (hypervisor ? 0 : PMUCTL_EVENT_NO_HYPERVISOR);
	return flags | PMUCTL_EVENT_NO_KERNEL | (hypervisor ? PMUCTL_EVENT_HYPERVISOR : 0);
}

static uint32_t guest_flags(unsigned int asked)
{
	switch (asked & (PMUCTL_ASKS_GUEST | PMUCTL_ASKS_HOST)) {
	case PMUCTL_ASKS_GUEST:
		return PMUCTL_EVENT_NO_HOST;
	case PMUCTL_ASKS_HOST:
		return PMUCTL_EVENT_NO_GUEST;
	default:
		return 0;
	}
}

void pmuctl_spec_ask(struct pmuctl_spec *spec, unsigned int asked)
{
	spec->asked |= asked;
	spec->event.flags &= ~(PMUCTL_MODE_FLAGS | PMUCTL_GUEST_FLAGS);
	spec->event.flags |= mode_flags(spec->asked) | guest_flags(spec->asked);
}

int pmuctl_spec_show(struct pmuctl_spec *spec, const char *modifiers)
{
	char *name;

	if (asprintf(&name, "%s%s%s", spec->name, spec->needs_colon ? ":" : "", modifiers) < 0)
		return pmuctl_fail_for_memory();
	free(spec->name);
	spec->name = name;
	spec->needs_colon = false;
	return 0;
}

bool pmuctl_event_has_modes(const struct pmuctl_event *event, bool is_shared)
{
	/* The count of a software event has none, and needs no right. */
	return !is_shared && (event->type != PMUCTL_TYPE_SOFTWARE || event->period);
}

bool pmuctl_break_group(struct pmuctl_event *events, size_t nr,
			const struct pmuctl_refusal *refusal)
{
	size_t first = refusal->index, end;

	if (refusal->reason != PMUCTL_REASON_LARGE_GROUP &&
	    refusal->reason != PMUCTL_REASON_MIXED_GROUP)
		return false;
	while (events[first].flags & PMUCTL_EVENT_GROUPED)
		first--;
	for (end = first + 1; end < nr && events[end].flags & PMUCTL_EVENT_GROUPED; end++) {
		events[end].flags &= ~PMUCTL_EVENT_GROUPED;
		events[end].flags |= events[first].flags & PMUCTL_GROUP_FLAGS;
	}
	return end > first + 1;
}
