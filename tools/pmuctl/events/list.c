// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "events/list.h"
#include "events/names.h"
#include "util/memory.h"

#define BLANKS " \t\r\n"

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

/* Modifiers add up, as they do in perf: ":u" in a group with ":k" is both. */
static void include_modes(struct event_list *list, size_t index, const char *modes)
{
	struct pmuctl_event *event = &list->events[index];
	struct event_label *label = &list->labels[index];
	char *name = format_string("%s%s%s", label->name,
				   label->has_modes || label->pmu ? "" : ":", modes);

	if (!label->has_modes)
		event->flags |= MODE_FLAGS;
	if (strchr(modes, 'u'))
		event->flags &= ~PMUCTL_EVENT_NO_USER;
	if (strchr(modes, 'k'))
		event->flags &= ~PMUCTL_EVENT_NO_KERNEL;

	free(label->name);
	label->name = name;
	label->has_modes = true;
}

/* They apply to the events from first on. After a slash, they need no colon. */
static char *parse_modifiers(struct event_list *list, size_t first, const char **at)
{
	bool follow_slash = (*at)[-1] == '/' && isalpha((unsigned char)**at);
	char *modes, *problem = NULL;

	if (!follow_slash && !take(at, ':'))
		return NULL;
	modes = take_word(at);
	if (!*modes || modes[strspn(modes, "uk")])
		problem = format_string("unsupported modifier ':%s' on %s; use :u, :k or none",
					modes, list->labels[first].name);
	for (size_t i = first; !problem && i < list->nr; i++)
		include_modes(list, i, modes);
	free(modes);
	return problem;
}

static char *parse_pmu_event(struct event_label *label, const char **at)
{
	int length;

	label->pmu = label->name;
	*at += strspn(*at, BLANKS);
	length = (int)strcspn(*at, BLANKS "/{}");
	label->event = format_string("%.*s", length, *at);
	*at += length;
	label->name = format_string("%s/%s/", label->pmu, label->event);
	if (*label->pmu && *label->event && take(at, '/'))
		return NULL;
	return format_string("'%s/%s' is not of the form PMU/EVENT/; see 'pmuctl list'",
			     label->pmu, label->event);
}

static char *parse_name(struct pmuctl_event *event, struct event_label *label, const char **at)
{
	label->name = take_word(at);
	if (take(at, '/'))
		return parse_pmu_event(label, at);
	if (!*label->name)
		return format_string("an event's name is missing; see 'pmuctl list'");
	if (!event_name_find(label->name, event))
		return format_string("unknown event '%s'; see 'pmuctl list'", label->name);
	return NULL;
}

static char *parse_event(struct event_list *list, const char **at, uint32_t flags)
{
	size_t index = list->nr;
	char *problem;

	list->events = grow(list->events, list->nr, sizeof(*list->events));
	list->labels = grow(list->labels, list->nr, sizeof(*list->labels));
	list->events[index] = (struct pmuctl_event){ .flags = flags };
	list->labels[index] = (struct event_label){};
	list->nr++;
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

void event_list_default_to_user(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct pmuctl_event *event = &list->events[i];

		/* The count of a software event has no modes, and needs no right. */
		if (!list->labels[i].has_modes && !list->labels[i].is_shared &&
		    (event->type != PMUCTL_TYPE_SOFTWARE || event->period))
			include_modes(list, i, "u");
	}
}

void event_list_free(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		free(list->labels[i].name);
		free(list->labels[i].pmu);
		free(list->labels[i].event);
	}
	free(list->labels);
	free(list->events);
	*list = (struct event_list){};
}
