// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "events/names.h"
#include "measure/resolve.h"
#include "util/memory.h"

static char *find_pmu(const struct device *device, struct pmuctl_event *event,
		      struct event_label *label)
{
	struct pmuctl_pmu_info pmu = { .options = PMUCTL_PMU_INFO_BRIEF };

	while (device_next_pmu(device, &pmu, NULL)) {
		if (!strcasecmp(pmu.name, label->pmu)) {
			event->pmu = pmu.id;
			label->is_shared = pmu.scope != PMUCTL_SCOPE_CPU;
			return NULL;
		}
	}
	return format_string("%s is not supported: this machine has no PMU '%s'; see 'pmuctl info'", label->name,
	     label->pmu);
}

static char *resolve(const struct device *device, struct pmuctl_event *event,
		    struct event_label *label)
{
	struct pmuctl_event_info own;

	for (uint32_t i = 0; device_get_event(device, event->pmu, i, &own); i++) {
		if (strcasecmp(own.name, label->event) != 0)
			continue;
		event->type = own.type;
		event->config = own.config;
		snprintf(label->unit, sizeof(label->unit), "%s", own.unit);
		if (*own.unit || own.scale_numerator != own.scale_denominator)
			label->scale = (double)own.scale_numerator / (double)own.scale_denominator;
		return NULL;
	}
	if (!event_name_find(label->event, event))
		return format_string("the PMU %s has no event '%s'; see 'pmuctl list'", label->pmu, label->event);
	return NULL;
}

static char *resolve_all(const struct device *device, struct event_list *list)
{
	char *problem = NULL;

	for (size_t i = 0; !problem && i < list->nr; i++) {
		if (list->labels[i].pmu)
			problem = find_pmu(device, &list->events[i], &list->labels[i]) ?:
				  resolve(device, &list->events[i], &list->labels[i]);
	}
	return problem;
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
