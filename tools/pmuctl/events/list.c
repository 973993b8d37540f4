// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "events/failure.h"
#include "events/generic.h"
#include "events/list.h"
#include "util/memory.h"

static void append(struct event_list *list, struct pmuctl_event event, struct event_label label)
{
	list->events = grow(list->events, list->nr, sizeof(*list->events));
	list->labels = grow(list->labels, list->nr, sizeof(*list->labels));
	list->events[list->nr] = event;
	list->labels[list->nr++] = label;
}

static struct pmuctl_spec *copy_spec(const struct pmuctl_spec *spec)
{
	struct pmuctl_spec *copy = allocate(1, sizeof(*copy));

	return check_memory(pmuctl_spec_copy(copy, spec) ? NULL : copy);
}

static void drop_pending(struct event_label *label)
{
	if (label->pending)
		pmuctl_spec_free(label->pending);
	free(label->pending);
	label->pending = NULL;
}

static void describe(struct event_label *label, const struct pmuctl_spec *spec)
{
	free(label->name);
	label->name = copy_string(spec->name);
	label->has_own_name = spec->has_own_name;
	label->needs_colon = spec->needs_colon;
	label->has_modes = spec->asked & PMUCTL_ASKS_MODES;
	label->is_weak = spec->is_weak;
	label->is_shared = spec->is_shared;
	label->scale = spec->scale;
	memcpy(label->unit, spec->unit, sizeof(label->unit));
}

static void add_spec(struct event_list *list, const struct pmuctl_spec *spec)
{
	struct event_label label = {};
	struct pmuctl_event ignored;
	char head[PMUCTL_WORD_SIZE];

	describe(&label, spec);
	if (spec->text) {
		label.pending = copy_spec(spec);
		pmuctl_word_copy(head, spec->text, spec->head);
		if (spec->has_slashes && !pmuctl_generic_find(head, &ignored))
			label.pmu = copy_string(head);
	}
	append(list, spec->event, label);
}

char *event_list_parse(struct event_list *list, const char *text)
{
	struct pmuctl_specs parsed = {};

	if (pmuctl_parse(&parsed, text))
		return copy_string(pmuctl_failure());
	for (size_t i = 0; i < parsed.nr; i++)
		add_spec(list, &parsed.specs[i]);
	pmuctl_specs_truncate(&parsed, 0);
	return NULL;
}

char *event_list_resolve(struct event_list *list, struct pmuctl_catalog *catalog)
{
	for (size_t i = 0; i < list->nr; i++) {
		struct pmuctl_spec *spec = list->labels[i].pending;

		if (!spec)
			continue;
		spec->event = list->events[i];
		if (pmuctl_resolve(catalog, spec))
			return copy_string(pmuctl_failure());
		list->events[i] = spec->event;
		describe(&list->labels[i], spec);
		drop_pending(&list->labels[i]);
	}
	return NULL;
}

void event_list_add(struct event_list *list, const char *text)
{
	char *problem = event_list_parse(list, text);

	if (problem)
		fail("%s", problem);
}

void event_list_add_copy(struct event_list *list, const struct event_list *from, size_t index)
{
	struct event_label label = from->labels[index];

	label.name = copy_string(label.name);
	label.cgroup = copy_string(label.cgroup);
	label.pmu = copy_string(label.pmu);
	label.pending = label.pending ? copy_spec(label.pending) : NULL;
	append(list, from->events[index], label);
}

size_t event_list_leader(const struct event_list *list, size_t index)
{
	while (list->events[index].flags & PMUCTL_EVENT_GROUPED)
		index--;
	return index;
}

char *event_list_describe(const struct event_list *list, size_t index)
{
	const struct event_label *label = &list->labels[index];

	if (label->cgroup)
		return format_string("%s in the cgroup '%s'", label->name, label->cgroup);
	return copy_string(label->name);
}

bool event_list_default_to_user(struct event_list *list)
{
	bool changed = false;

	for (size_t i = 0; i < list->nr; i++) {
		struct event_label *label = &list->labels[i];
		char *name = label->name;

		if (label->has_modes || !pmuctl_event_has_modes(&list->events[i], label->is_shared))
			continue;
		list->events[i].flags |= PMUCTL_EVENT_NO_KERNEL;
		/* The user did not ask for this, so even a chosen name shows it. */
		label->name = format_string("%s%su", name, label->needs_colon ? ":" : "");
		label->needs_colon = false;
		label->has_modes = true;
		free(name);
		changed = true;
	}
	return changed;
}

void event_list_free(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		free(list->labels[i].name);
		free(list->labels[i].cgroup);
		free(list->labels[i].pmu);
		drop_pending(&list->labels[i]);
	}
	free(list->labels);
	free(list->events);
	*list = (struct event_list){};
}
