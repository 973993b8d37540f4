// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "events/advice.h"
#include "events/catalog.h"
#include "events/failure.h"
#include "internal.h"
#include "libpmuctl/events.h"

struct pmuctl_events {
	struct pmuctl_catalog catalog;
	struct pmuctl_specs asked;
	struct pmuctl_specs unprivileged;	/* the same, with ":u" where they need it */
	bool shows_unprivileged;		/* the only field that configuring changes */
};

int pmuctl_events_new(struct pmuctl_events **events)
{
	*events = calloc(1, sizeof(**events));
	return *events ? 0 : pmuctl_fail_for_memory();
}

void pmuctl_events_free(struct pmuctl_events *events)
{
	if (!events)
		return;
	pmuctl_catalog_free(&events->catalog);
	pmuctl_specs_truncate(&events->asked, 0);
	pmuctl_specs_truncate(&events->unprivileged, 0);
	free(events);
}

/* Without the module there are no PMUs, which is what the error will then be about. */
static int know_machine(struct pmuctl_machine *machine, struct pmuctl_monitor *monitor)
{
	struct pmuctl_monitor *own = NULL;
	int err;

	if (machine->nr || (!monitor && pmuctl_open(&own)))
		return 0;
	err = pmuctl_machine_read(machine, monitor ? monitor : own);
	pmuctl_close(own);
	return err;
}

int pmuctl_events_load(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		       const char *path)
{
	struct pmuctl_catalog *catalog = &events->catalog;

	return know_machine(&catalog->machine, monitor) ?:
	       pmuctl_db_load(&catalog->db, &catalog->machine, path);
}

static int add_unprivileged(struct pmuctl_specs *list, const struct pmuctl_spec *asked)
{
	struct pmuctl_spec *spec = pmuctl_grow(list->specs, list->nr, sizeof(*spec));
	int err;

	if (!spec)
		return pmuctl_fail_for_memory();
	list->specs = spec;
	spec += list->nr++;
	err = pmuctl_spec_copy(spec, asked);
	if (err || spec->asked & PMUCTL_ASKS_MODES ||
	    !pmuctl_event_has_modes(&spec->event, spec->is_shared))
		return err;
	pmuctl_spec_ask(spec, PMUCTL_ASKS_USER);
	return pmuctl_spec_show(spec, "u");
}

int pmuctl_events_add(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		      const char *text)
{
	size_t first = events->asked.nr;
	int err = pmuctl_parse(&events->asked, text);

	for (size_t i = first; !err && i < events->asked.nr; i++) {
		struct pmuctl_spec *spec = &events->asked.specs[i];

		if (spec->text)
			err = know_machine(&events->catalog.machine, monitor) ?:
			      pmuctl_resolve(&events->catalog, spec);
		err = err ?: add_unprivileged(&events->unprivileged, spec);
	}
	if (err) {
		pmuctl_specs_truncate(&events->asked, first);
		pmuctl_specs_truncate(&events->unprivileged, first);
	}
	return err;
}

const char *pmuctl_events_error(const struct pmuctl_events *events)
{
	return pmuctl_failure();
}

uint32_t pmuctl_events_count(const struct pmuctl_events *events)
{
	return events->asked.nr;
}

const char *pmuctl_events_name(const struct pmuctl_events *events, uint32_t index)
{
	if (index >= events->asked.nr)
		return NULL;
	if (__atomic_load_n(&events->shows_unprivileged, __ATOMIC_RELAXED))
		return events->unprivileged.specs[index].name;
	return events->asked.specs[index].name;
}

double pmuctl_events_scale(const struct pmuctl_events *events, uint32_t index, const char **unit)
{
	bool is_scaled = index < events->asked.nr && events->asked.specs[index].scale > 0;

	*unit = is_scaled ? events->asked.specs[index].unit : "";
	return is_scaled ? events->asked.specs[index].scale : 1;
}

int pmuctl_events_get(const struct pmuctl_events *events, uint32_t index,
		      struct pmuctl_event *event, uint32_t size)
{
	const char *bytes;

	if (index >= events->asked.nr)
		return pmuctl_fail(ERANGE, "there is no event %u; count from 0", index);
	bytes = (const char *)&events->asked.specs[index].event;
	for (size_t i = size; i < sizeof(*event); i++) {
		if (bytes[i])
			return pmuctl_fail(E2BIG, "the event does not fit; build with a newer <pmuctl.h>");
	}
	memset(event, 0, size);
	memcpy(event, bytes, MIN(size, sizeof(*event)));
	return 0;
}

static int explain(const struct pmuctl_specs *list, const struct pmuctl_refusal *refusal, int err)
{
	const char *cause = pmuctl_reason_text(refusal->reason);
	const struct pmuctl_spec *spec;

	if (!refusal->reason)
		return pmuctl_fail(-err, "cannot configure the events: %s; check the request",
				   strerror(-err));
	if (refusal->index == PMUCTL_NO_INDEX)
		return pmuctl_fail(-err, "%s; see 'pmuctl info'", cause);
	spec = &list->specs[refusal->index];
	return pmuctl_fail(-err, "%.256s: %s; %s", spec->name, cause,
			   pmuctl_event_advice(refusal->reason, &spec->event) ?:
			   err == -ENOENT ? "see 'pmuctl list'" : "see 'pmuctl info'");
}

int pmuctl_events_configure(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
			    struct pmuctl_config *config)
{
	bool is_privileged = monitor->rights & PMUCTL_RIGHT_KERNEL;
	const struct pmuctl_specs *list = is_privileged ? &events->asked : &events->unprivileged;
	const struct pmuctl_refusal *refusal = &config->refusal;
	struct pmuctl_event *array = calloc(list->nr + 1, sizeof(*array));
	int err;

	if (!array)
		return pmuctl_fail_for_memory();
	for (size_t i = 0; i < list->nr; i++)
		array[i] = list->specs[i].event;
	config->events = (uintptr_t)array;
	config->nr_events = list->nr;
	config->event_size = sizeof(*array);
	config->refusal = (struct pmuctl_refusal){ .index = PMUCTL_NO_INDEX };
	do {
		err = pmuctl_configure(monitor, config);
	} while (err && refusal->index != PMUCTL_NO_INDEX && list->specs[refusal->index].is_weak &&
		 pmuctl_break_group(array, list->nr, refusal));
	config->events = 0;
	free(array);

	if (err)
		return explain(list, refusal, err);
	__atomic_store_n(&events->shows_unprivileged, !is_privileged, __ATOMIC_RELAXED);
	return 0;
}
