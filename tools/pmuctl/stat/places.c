// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "stat/places.h"
#include "util/memory.h"
#include "util/sysfs.h"

#define UNKNOWN		(-1)
#define ID_BITS		21

static int read_id(size_t cpu, const char *name)
{
	return (int)sysfs_read_number(UNKNOWN, SYSFS_CPUS "/cpu%zu/topology/%s", cpu, name);
}

static uint64_t key_of(int socket, int die, int core)
{
	return ((uint64_t)(socket - UNKNOWN) << ID_BITS | (die - UNKNOWN)) << ID_BITS |
	       (core - UNKNOWN);
}

/* Returns false for a CPU that is offline, whose place the kernel does not tell. */
static bool locate(struct place *place, enum counts_split split, size_t cpu)
{
	int socket = read_id(cpu, "physical_package_id"), core = read_id(cpu, "core_id");
	int die = read_id(cpu, "die_id");

	/* Only some architectures know of dies. */
	if (die == UNKNOWN)
		die = 0;
	switch (split) {
	case SPLIT_CORE:
		place->key = key_of(socket, die, core);
		snprintf(place->name, sizeof(place->name), "S%d-D%d-C%d", socket, die, core);
		break;
	case SPLIT_DIE:
		place->key = key_of(socket, die, 0);
		snprintf(place->name, sizeof(place->name), "S%d-D%d", socket, die);
		break;
	case SPLIT_SOCKET:
		place->key = key_of(socket, 0, 0);
		snprintf(place->name, sizeof(place->name), "S%d", socket);
		break;
	default:
		place->key = cpu;
		snprintf(place->name, sizeof(place->name), "CPU%zu", cpu);
	}
	return core != UNKNOWN;
}

static void confine_to_pmus(struct places *places, const struct device *device)
{
	struct pmuctl_pmu_info pmu = { .options = PMUCTL_PMU_INFO_BRIEF };
	struct cpus *served = allocate(1, sizeof(*served));

	while (device_next_pmu(device, &pmu, served)) {
		for (size_t i = 0; i < places->list->nr; i++) {
			if (places->list->events[i].pmu != pmu.id || pmu.scope != PMUCTL_SCOPE_CPU)
				continue;
			places->cpus_of[i] = allocate(places->nr_cpus, sizeof(bool));
			for (size_t cpu = 0; cpu < places->nr_cpus; cpu++)
				places->cpus_of[i][cpu] = cpus_have(served, cpu);
		}
	}
	free(served);
}

void places_init(struct places *places, enum counts_split split, const struct session *session)
{
	const struct target *target = &session->target;
	size_t nr_cpus = session->device.info.nr_cpus;
	bool any = false;

	*places = (struct places){
		split, &session->events, nr_cpus, allocate(nr_cpus, sizeof(*places->of)),
		allocate(session->events.nr, sizeof(*places->cpus_of)),
	};
	for (size_t cpu = 0; cpu < nr_cpus; cpu++) {
		if (!target->some_cpus || cpus_have(&target->cpus, cpu))
			places->of[cpu].is_shown = locate(&places->of[cpu], split, cpu);
		any |= places->of[cpu].is_shown;
	}
	if (!any && split != SPLIT_CPU)
		fail("cannot read the CPUs' topology in " SYSFS_CPUS "; mount sysfs, or use -A");
	confine_to_pmus(places, &session->device);
}

void places_note(struct places *places, size_t cpu, size_t event)
{
	if (!places->of[cpu].is_shown) {
		locate(&places->of[cpu], places->split, cpu);
		places->of[cpu].is_shown = true;
	}
	/* Only its time tells which CPU stands for a package or the like. */
	if (!places->cpus_of[event] && places->list->labels[event].is_shared)
		places->cpus_of[event] = allocate(places->nr_cpus, sizeof(bool));
	if (places->cpus_of[event])
		places->cpus_of[event][cpu] = true;
}

bool places_have_event(const struct places *places, size_t cpu, size_t event)
{
	return !places->cpus_of[event] || places->cpus_of[event][cpu];
}

void places_free(struct places *places)
{
	for (size_t i = 0; places->cpus_of && i < places->list->nr; i++)
		free(places->cpus_of[i]);
	free(places->cpus_of);
	free(places->of);
}
