// SPDX-License-Identifier: GPL-2.0-only
#include "events/failure.h"
#include "measure/resolve.h"
#include "util/words.h"

static struct words unread_paths;

void resolve_add_event_db(const char *path)
{
	words_add(&unread_paths, path);
}

struct pmuctl_catalog *resolve_catalog(const struct device *device)
{
	static struct pmuctl_catalog catalog;
	int err = catalog.machine.nr ? 0 : pmuctl_machine_read(&catalog.machine, device->monitor);

	for (size_t i = 0; !err && i < unread_paths.nr; i++)
		err = pmuctl_db_load(&catalog.db, &catalog.machine, unread_paths.words[i]);
	if (err)
		fail("%s", pmuctl_failure());
	words_free(&unread_paths);
	return &catalog;
}

/* Generic events alone cost no call to the module. */
static char *resolve_all(const struct device *device, struct event_list *list)
{
	bool needs_catalog = unread_paths.nr;

	for (size_t i = 0; i < list->nr; i++)
		needs_catalog |= !!list->labels[i].pending;
	return needs_catalog ? event_list_resolve(list, resolve_catalog(device)) : NULL;
}

void resolve_pmu_events(const struct device *device, struct event_list *list)
{
	char *problem = resolve_all(device, list);

	if (problem)
		fail("%s", problem);
}

char *event_list_try(const struct device *device, struct event_list *list, const char *text)
{
	struct event_list added = {};
	char *problem = event_list_parse(&added, text) ?: resolve_all(device, &added);

	for (size_t i = 0; !problem && i < added.nr; i++)
		event_list_add_copy(list, &added, i);
	event_list_free(&added);
	return problem;
}
