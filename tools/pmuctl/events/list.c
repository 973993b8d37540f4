// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "events/list.h"
#include "events/names.h"
#include "events/terms.h"
#include "util/memory.h"

static bool take(const char **at, char wanted)
{
	*at += strspn(*at, BLANKS);
	if (**at != wanted)
		return false;
	++*at;
	return true;
}

static char *take_word(const char **at)
{
	const char *word = *at + strspn(*at, BLANKS);
	int length = (int)strcspn(word, BLANKS ",:{}/");

	*at = word + length;
	return format_string("%.*s", length, word);
}

static void show_modifiers(struct event_label *label, const char *modifiers)
{
	char *name = format_string("%s%s%s", label->name, label->needs_colon ? ":" : "", modifiers);

	free(label->name);
	label->name = name;
	label->needs_colon = false;
}

/* Modes add up, as they do in perf: ":u" in a group with ":k" is both. */
static void add_modifiers(struct event_list *list, size_t index, const char *modifiers)
{
	struct pmuctl_event *event = &list->events[index];
	struct event_label *label = &list->labels[index];

	if (strpbrk(modifiers, "uk") && !label->has_modes) {
		event->flags |= MODE_FLAGS;
		label->has_modes = true;
	}
	if (strchr(modifiers, 'u'))
		event->flags &= ~PMUCTL_EVENT_NO_USER;
	if (strchr(modifiers, 'k'))
		event->flags &= ~PMUCTL_EVENT_NO_KERNEL;
	if (!label->has_own_name)
		show_modifiers(label, modifiers);
}

/* They apply to the events from first on. After a slash, they need no colon. */
static char *parse_modifiers(struct event_list *list, size_t first, const char **at)
{
	bool follow_slash = (*at)[-1] == '/' && isalpha((unsigned char)**at);
	char *modifiers, *problem = NULL;

	if (!follow_slash && !take(at, ':'))
		return NULL;
	modifiers = take_word(at);
	if (!*modifiers || modifiers[strspn(modifiers, "ukDe")])
		problem = format_string("unsupported modifier ':%s' on %s; use u, k, D, e or none",
					modifiers, list->labels[first].name);
	for (size_t i = first; !problem && i < list->nr; i++)
		add_modifiers(list, i, modifiers);
	if (strchr(modifiers, 'D'))
		list->events[first].flags |= PMUCTL_EVENT_PINNED;
	if (strchr(modifiers, 'e'))
		list->events[first].flags |= PMUCTL_EVENT_EXCLUSIVE;
	free(modifiers);
	return problem;
}

static char *without_blanks(const char *from, const char *to)
{
	char *text = allocate(to - from + 1, 1), *end = text;

	for (; from < to; from++) {
		if (!strchr(BLANKS, *from))
			*end++ = *from;
	}
	return text;
}

/* The word before the slash is an event's name, or else a PMU's. */
static char *parse_slashes(struct pmuctl_event *event, struct event_label *label,
			   const char *start, const char **at)
{
	char *problem;

	if (!event_name_find(label->name, event))
		label->pmu = copy_string(label->name);
	problem = terms_parse(event, label, at);
	if (problem)
		return problem;
	if (!take(at, '/') || (label->pmu && (!*label->pmu || !label->event)))
		return format_string("'%.*s' is not of the form PMU/EVENT/ or EVENT/TERMS/; see 'pmuctl list'",
				     (int)(*at - start), start);

	if (!label->has_own_name) {
		free(label->name);
		label->name = without_blanks(start, *at);
		label->needs_colon = false;
	}
	return NULL;
}

static char *parse_name(struct pmuctl_event *event, struct event_label *label, const char **at)
{
	const char *start = *at;

	label->name = take_word(at);
	label->needs_colon = true;
	if (take(at, '/'))
		return parse_slashes(event, label, start, at);
	if (!*label->name)
		return format_string("an event's name is missing; see 'pmuctl list'");
	if (!event_name_find(label->name, event))
		return format_string("unknown event '%s'; see 'pmuctl list'", label->name);
	return NULL;
}

static size_t append(struct event_list *list, struct pmuctl_event event, struct event_label label)
{
	list->events = grow(list->events, list->nr, sizeof(*list->events));
	list->labels = grow(list->labels, list->nr, sizeof(*list->labels));
	list->events[list->nr] = event;
	list->labels[list->nr] = label;
	return list->nr++;
}

static char *parse_event(struct event_list *list, const char **at, uint32_t flags)
{
	size_t index = append(list, (struct pmuctl_event){ .flags = flags },
			      (struct event_label){});
	char *problem;

	problem = parse_name(&list->events[index], &list->labels[index], at);
	return problem ? problem : parse_modifiers(list, index, at);
}

static char *parse_group(struct event_list *list, const char **at)
{
	size_t first = list->nr;

	do {
		char *problem = parse_event(list, at, list->nr > first ? PMUCTL_EVENT_GROUPED : 0);

		if (problem)
			return problem;
	} while (take(at, ','));

	if (!take(at, '}'))
		return format_string("the group of %s is not closed; end it with '}'",
				     list->labels[first].name);
	for (size_t i = first; list->nr > first + 1 && i < list->nr; i++) {
		if (list->events[i].flags & GROUP_FLAGS)
			return format_string("%s: only a whole group can be pinned or exclusive; put D or e after it, as in {a,b}:D",
					     list->labels[i].name);
	}
	return parse_modifiers(list, first, at);
}

char *event_list_parse(struct event_list *list, const char *text)
{
	const char *at = text;

	do {
		char *problem = take(&at, '{') ? parse_group(list, &at) : parse_event(list, &at, 0);

		if (problem)
			return problem;
	} while (take(&at, ','));

	if (*at)
		return format_string("unexpected '%s' in '%s'; put commas between events",
				     at, text);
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
	label.event = copy_string(label.event);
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

void event_list_default_to_user(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct pmuctl_event *event = &list->events[i];
		struct event_label *label = &list->labels[i];

		/* The count of a software event has no modes, and needs no right. */
		if (label->has_modes || label->is_shared ||
		    (event->type == PMUCTL_TYPE_SOFTWARE && !event->period))
			continue;
		add_modifiers(list, i, "u");
		/* The user did not ask for this, so even a chosen name shows it. */
		if (label->has_own_name)
			show_modifiers(label, "u");
	}
}

void event_list_free(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		free(list->labels[i].name);
		free(list->labels[i].cgroup);
		free(list->labels[i].pmu);
		free(list->labels[i].event);
	}
	free(list->labels);
	free(list->events);
	*list = (struct event_list){};
}
