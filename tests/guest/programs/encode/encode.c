// SPDX-License-Identifier: GPL-2.0-only
/* usage: encode EVENTS. Prints each as the library reads it, in the terms of perf_event_attr. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <libpmuctl/events.h>

static void print_flag(const char *name, bool is_set)
{
	if (is_set)
		printf(" %s", name);
}

static void print_event(const struct pmuctl_event *event)
{
	uint32_t flags = event->flags;

	printf("%u %#llx %#llx", event->type, event->config, event->config1);
	print_flag("pinned", flags & PMUCTL_EVENT_PINNED);
	print_flag("exclusive", flags & PMUCTL_EVENT_EXCLUSIVE);
	print_flag("exclude_user", flags & PMUCTL_EVENT_NO_USER);
	print_flag("exclude_kernel", flags & PMUCTL_EVENT_NO_KERNEL);
	print_flag("exclude_hv", flags & (PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_NO_HYPERVISOR) &&
		   !(flags & PMUCTL_EVENT_HYPERVISOR));
	print_flag("exclude_host", flags & PMUCTL_EVENT_NO_HOST);
	print_flag("exclude_guest", flags & PMUCTL_EVENT_NO_GUEST);
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct pmuctl_events *events;
	struct pmuctl_event event;

	if (argc != 2 || pmuctl_events_new(&events))
		return EXIT_FAILURE;
	if (pmuctl_events_add(events, NULL, argv[1])) {
		fprintf(stderr, "%s\n", pmuctl_events_error(events));
		return EXIT_FAILURE;
	}
	for (uint32_t i = 0; !pmuctl_events_get(events, i, &event, sizeof(event)); i++) {
		printf("%s ", pmuctl_events_name(events, i));
		print_event(&event);
	}
	pmuctl_events_free(events);
	return EXIT_SUCCESS;
}
