// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/chain.h"
#include "analysis/hits.h"
#include "util/memory.h"

struct search {
	struct machine machine;
	struct chain chain;
	struct index objects;
	const struct object *latest;
	hit_handler *found;
	void *context;
};

static void hit(struct search *search, const struct map *map)
{
	size_t nr_before = search->objects.nr;

	if (!map || map->object == search->latest)
		return;
	search->latest = map->object;
	index_get(&search->objects, &map->object);
	if (search->objects.nr > nr_before)
		search->found(&map->object->origin, search->context);
}

static void look(const struct record *record, void *context)
{
	struct search *search = context;
	struct machine *machine = &search->machine;
	const struct perf_event_attr *attr = &machine->recording->events.events[record->event].attr;
	const struct maps *maps;

	if (record->header.type != PERF_RECORD_SAMPLE) {
		machine_apply(machine, record);
		return;
	}

	maps = machine_maps(machine, record->pid);
	chain_read_listed(&search->chain, attr, record);
	for (size_t i = 0; i < search->chain.nr; i++) {
		const struct step *step = &search->chain.steps[i];

		hit(search, maps_find(step->in_kernel ? &machine->kernel_maps : maps,
				      step->address - step->is_return));
	}
	/* Unwinding can lead to any of them. */
	for (size_t i = 0; record->user.abi && i < maps->nr; i++)
		hit(search, &maps->sorted[i]);
}

void hits_find(const char *path, hit_handler *found, void *context)
{
	struct search *search = allocate(1, sizeof(*search));
	struct recording recording;

	search->objects = (struct index){ sizeof(struct object *), sizeof(struct object *) };
	search->found = found;
	search->context = context;
	recording_open(&recording, path);
	machine_init(&search->machine, &recording, &(struct names_options){});
	replay_run(&recording.replay, look, search);
	machine_free(&search->machine);
	recording_close(&recording);
	index_free(&search->objects);
	free(search);
}
