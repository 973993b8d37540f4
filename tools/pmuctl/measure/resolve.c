// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "events/names.h"
#include "measure/resolve.h"
#include "util/message.h"

static void find_pmu(const struct device *device, struct pmuctl_event *event,
		     struct event_label *label)
{
	struct pmuctl_pmu_info pmu = { .options = PMUCTL_PMU_INFO_BRIEF };

	while (device_next_pmu(device, &pmu, NULL)) {
		if (!strcasecmp(pmu.name, label->pmu)) {
			event->pmu = pmu.id;
			label->is_shared = pmu.scope != PMUCTL_SCOPE_CPU;
			return;
		}
	}
	fail("%s is not supported: this machine has no PMU '%s'; see 'pmuctl info'", label->name,
	     label->pmu);
}

static void resolve(const struct device *device, struct pmuctl_event *event,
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
		return;
	}
	if (!event_name_find(label->event, event))
		fail("the PMU %s has no event '%s'; see 'pmuctl list'", label->pmu, label->event);
}

void resolve_pmu_events(const struct device *device, struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (!list->labels[i].pmu)
			continue;
		find_pmu(device, &list->events[i], &list->labels[i]);
		resolve(device, &list->events[i], &list->labels[i]);
	}
}
