// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>

#include "analysis/filter.h"
#include "util/memory.h"
#include "util/text.h"

#define LONGEST_COMMAND 15

void filter_add_cpus(struct filter *filter, const char *list)
{
	if (!filter->cpus)
		filter->cpus = allocate(1, sizeof(*filter->cpus));
	if (!cpus_parse(filter->cpus, list))
		fail("bad CPU list '%s'; give numbers and rising ranges below %d, such as 0,2-5",
		     list, CPUS_MAX);
}

void filter_add_ids(struct id_list *ids, const char *option, const char *list)
{
	const char *at = list;

	do {
		uint64_t id;

		at += *at == ',' && at > list;
		if (!text_take_number(&at, INT_MAX, &id))
			fail("bad list '%s' for %s; give numbers, such as 12,345", list, option);
		ids->ids = grow(ids->ids, ids->nr, sizeof(*ids->ids));
		ids->ids[ids->nr++] = id;
	} while (*at);
}

/* As it was typed, and as it would be if it was copied from our own output. */
static void add_name(struct words *names, const char *name)
{
	char *raw = text_unescape(name);

	words_add(names, name);
	if (strcmp(raw, name) != 0)
		words_add(names, raw);
	free(raw);
}

/* A name may itself hold commas or end in a blank, so the whole list counts as one too. */
void filter_add_names(struct words *names, const char *option, const char *list)
{
	struct words parts = {};

	if (!list[strspn(list, ", ")])
		fail("%s names nothing; give names with commas between them", option);
	add_name(names, list);
	words_split(&parts, list);
	for (size_t i = 0; i < parts.nr; i++) {
		char *name = parts.words[i] + strspn(parts.words[i], " ");

		for (char *end = name + strlen(name); end > name && end[-1] == ' ';)
			*--end = '\0';
		if (*name && strcmp(name, list) != 0)
			add_name(names, name);
	}
	words_free(&parts);
}

static bool names_event(const char *word, const char *name)
{
	size_t length = strlen(word);

	return !strncasecmp(word, name, length) && strchr(":/", name[length]);
}

bool filter_takes_event(const struct filter *filter, const char *name)
{
	for (size_t i = 0; i < filter->events.nr; i++) {
		if (names_event(filter->events.words[i], name))
			return true;
	}
	return !filter->events.nr;
}

/* A word may also be a whole list, an escaped form, or a piece of a name with commas. */
static bool is_accounted_for(const char *word, const struct filter *filter, const char *name)
{
	return filter_takes_event(filter, name) &&
	       (names_event(word, name) || strpbrk(word, ", \\") ||
		(strchr(name, ',') && strcasestr(name, word)));
}

const char *filter_find_missing_event(const struct filter *filter,
				      const struct recorded_events *events)
{
	for (size_t i = 0; i < filter->events.nr; i++) {
		const char *word = filter->events.words[i];
		size_t at = 0;

		while (at < events->nr && !is_accounted_for(word, filter, events->events[at].name))
			at++;
		if (at == events->nr)
			return word;
	}
	return NULL;
}

bool filter_takes_moment(const struct filter *filter, const struct recording *recording,
			 const struct record *sample)
{
	if (filter->cpus && !cpus_have(filter->cpus, sample->cpu))
		return false;
	return !filter->times.nr || !recording ||
	       times_have(&filter->times, sample->time, recording->first_time,
			  recording->last_time);
}

static bool allows_id(const struct id_list *list, uint32_t id)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (list->ids[i] == id)
			return true;
	}
	return !list->nr;
}

/* The kernel cuts a command's name, and the user need not. */
static bool allows_command(const struct words *list, const char *command)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (!strncmp(list->words[i], command,
			     strlen(command) == LONGEST_COMMAND ? LONGEST_COMMAND : SIZE_MAX / 2))
			return true;
	}
	return !list->nr;
}

bool filter_takes_task(const struct filter *filter, const struct record *sample,
		       const char *command)
{
	return allows_id(&filter->pids, sample->pid) && allows_id(&filter->tids, sample->tid) &&
	       allows_command(&filter->commands, command);
}

bool filter_takes_code(const struct filter *filter, const struct object *object,
		       const char *function)
{
	const struct words *objects = &filter->objects;

	if (objects->nr && !words_have(objects, object ? object->name : "[unknown]") &&
	    !(object && words_have(objects, object->origin.path)))
		return false;
	return !filter->functions.nr || (function && words_have(&filter->functions, function));
}

void filter_free(struct filter *filter)
{
	words_free(&filter->events);
	free(filter->cpus);
	times_free(&filter->times);
	words_free(&filter->commands);
	free(filter->pids.ids);
	free(filter->tids.ids);
	words_free(&filter->objects);
	words_free(&filter->functions);
}
