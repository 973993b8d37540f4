// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "commands.h"
#include "events/names.h"
#include "measure/device.h"
#include "measure/refusal.h"
#include "util/memory.h"
#include "util/options.h"

static const char usage[] =
	"usage: pmuctl list\n\n"
	"Lists the events that this machine has. Add :u or :k to a hardware event\n"
	"for user or kernel mode alone.\n";

static const char *kind_of(const struct event_name *event)
{
	switch (event->type) {
	case PMUCTL_TYPE_HARDWARE:
		return "Hardware event";
	case PMUCTL_TYPE_CACHE:
		return "Hardware cache event";
	default:
		return event_is_clock(event->type, event->config) ?
		       "Software event" : "Software event, counted only";
	}
}

static void print_event(const char *name, const char *alias, const char *kind)
{
	int width = printf("  %s%s%s", name, alias ? " OR " : "", alias ? alias : "");

	printf("%*s [%s]\n", 52 - width, "", kind);
}

static void print_own_events(const struct device *device)
{
	struct pmuctl_pmu_info pmu = { .options = PMUCTL_PMU_INFO_BRIEF };
	struct pmuctl_event_info event;

	while (device_next_pmu(device, &pmu, NULL)) {
		for (uint32_t i = 0; device_get_event(device, pmu.id, i, &event); i++) {
			char *name = format_string("%s/%s/", pmu.name, event.name);
			char *kind = format_string("PMU event%s%s", *event.unit ? ", in " : "",
						   event.unit);

			print_event(name, NULL, kind);
			free(kind);
			free(name);
		}
	}
}

int list_main(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, {} };
	struct event_name event;
	struct device device;

	next_option(argc, argv, options, usage);
	expect_no_operands(argc, argv);

	device_open(&device);
	for (unsigned int i = 0; event_name_at(i, &event); i++) {
		if (!device_check_event(&device, event.type, event.config))
			print_event(event.name, event.alias, kind_of(&event));
	}
	print_own_events(&device);
	if (!refusal_absence(device_check_event(&device, PMUCTL_TYPE_RAW, 0)))
		print_event("rNNNN", NULL, "Raw hardware event, in hexadecimal");
	pmuctl_close(device.monitor);
	return EXIT_SUCCESS;
}
