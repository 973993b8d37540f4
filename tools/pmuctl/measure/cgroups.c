// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "measure/cgroups.h"
#include "util/memory.h"

/* As in perf, one of these makes patterns of all the names. */
#define PATTERN_SIGNS "{}[]()|*+?^$"

void cgroups_assign(struct cgroups *cgroups, const struct event_list *list, const char *names)
{
	struct words *assigned = &cgroups->assigned;
	size_t first = assigned->nr;

	words_split(assigned, names);
	/* perf hands names out from the first event on, wherever they were typed. */
	if (first && list->nr > cgroups->nr_seen &&
	    (first != cgroups->nr_seen || assigned->nr < list->nr))
		fail("-G %s would not go to just the events before it; give each -G a name for each event, or an empty one for none",
		     names);
	if (!first)
		cgroups->nr_covered = list->nr;
	cgroups->nr_seen = list->nr;

	if (!list->nr && assigned->nr == 1)
		return;
	for (size_t i = first; i < assigned->nr; i++) {
		if (i >= list->nr && *assigned->words[i])
			fail("the cgroup '%s' has no event; put one before -G for each name, or use 'stat --for-each-cgroup'",
			     assigned->words[i]);
	}
}

bool cgroups_are_chosen(const struct cgroups *cgroups)
{
	return cgroups->assigned.nr || cgroups->each.nr;
}

static bool any_has(const struct words *list, bool (*property)(const char *word))
{
	for (size_t i = 0; i < list->nr; i++) {
		if (property(list->words[i]))
			return true;
	}
	return false;
}

static bool is_name(const char *word)
{
	return *word;
}

static bool is_pattern(const char *word)
{
	return strpbrk(word, PATTERN_SIGNS);
}

void cgroups_check(const struct cgroups *cgroups, const struct event_list *list)
{
	if (!cgroups->assigned.nr)
		return;
	if (cgroups->each.nr)
		fail("-G and --for-each-cgroup both choose cgroups; give one of them");
	if (!any_has(&cgroups->assigned, is_name))
		fail("-G names no cgroup; give one, or / for the root");
	if (!cgroups->nr_covered && list->nr)
		fail("-G applies to the events before it; put it after -e");
}

const char *cgroups_name_of(const struct cgroups *cgroups, size_t index)
{
	const struct words *assigned = &cgroups->assigned;

	/* With no events before it, a lone name is for the default ones. */
	if (assigned->nr == 1 && (index < cgroups->nr_covered || !cgroups->nr_covered))
		return assigned->words[0];
	return index < assigned->nr ? assigned->words[index] : "";
}

static _Noreturn void fail_to_find(const struct cgroups *cgroups, const char *name)
{
	fail("there is no cgroup '%s'; choose a directory of %s", name, cgroups->fs.mount);
}

static void put_in_cgroup(struct event_list *list, size_t index, const char *name, int fd)
{
	list->events[index].flags |= PMUCTL_EVENT_CGROUP;
	list->events[index].cgroup_fd = fd;
	list->labels[index].cgroup = copy_string(name);
}

static void apply_assigned(struct cgroups *cgroups, struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct pmuctl_event *event = &list->events[i];
		const char *name = cgroups_name_of(cgroups, i);

		if (*name) {
			int fd = cgroupfs_open(&cgroups->fs, name);

			if (fd < 0)
				fail_to_find(cgroups, name);
			put_in_cgroup(list, i, name, fd);
		}
		if (event->flags & PMUCTL_EVENT_GROUPED && event->cgroup_fd != event[-1].cgroup_fd)
			fail("%s and %s are in one group, but not in one cgroup; give -G the same name for both",
			     list->labels[i - 1].name, list->labels[i].name);
	}
}

static void find_each(const struct cgroups *cgroups, bool are_patterns, struct words *found)
{
	for (size_t i = 0; i < cgroups->each.nr; i++) {
		const char *word = cgroups->each.words[i];
		size_t nr_before = found->nr;

		if (!*word || !strcmp(word, "/"))
			words_add(found, "/");
		else if (are_patterns)
			cgroupfs_match(&cgroups->fs, word, found);
		else
			words_add(found, word);
		if (found->nr == nr_before)
			fail("no cgroup in %s matches '%s'; write a basic regular expression, as for grep",
			     cgroups->fs.mount, word);
	}
}

static void apply_to_each(struct cgroups *cgroups, struct event_list *list, size_t max_events)
{
	bool are_patterns = any_has(&cgroups->each, is_pattern);
	struct index seen = { sizeof(int), sizeof(int) };
	struct event_list copies = {};
	struct words found = {};

	find_each(cgroups, are_patterns, &found);
	for (size_t i = 0; i < found.nr; i++) {
		int fd = cgroupfs_open(&cgroups->fs, found.words[i]);

		if (fd < 0 && !are_patterns)
			fail_to_find(cgroups, found.words[i]);
		/* A match may have been removed since. */
		if (fd < 0 || index_find(&seen, &fd))
			continue;
		index_get(&seen, &fd);
		for (size_t j = 0; j < list->nr; j++) {
			event_list_add_copy(&copies, list, j);
			put_in_cgroup(&copies, copies.nr - 1, found.words[i], fd);
		}
	}
	if (!seen.nr)
		fail_to_find(cgroups, cgroups->each.words[0]);
	if (copies.nr > max_events)
		fail("%zu events in each of %zu cgroups are above the limit of %zu in all; choose fewer",
		     list->nr, seen.nr, max_events);

	index_free(&seen);
	words_free(&found);
	event_list_free(list);
	*list = copies;
}

void cgroups_apply(struct cgroups *cgroups, struct event_list *list, size_t max_events)
{
	if (!cgroups_are_chosen(cgroups))
		return;
	if (!cgroups->fs.mount)
		cgroupfs_init(&cgroups->fs);
	if (cgroups->each.nr)
		apply_to_each(cgroups, list, max_events);
	else
		apply_assigned(cgroups, list);
}
