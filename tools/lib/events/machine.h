/* SPDX-License-Identifier: MIT */
/* The PMUs, and the names that their drivers give to events and fields. */
#ifndef LIBPMUCTL_EVENTS_MACHINE_H
#define LIBPMUCTL_EVENTS_MACHINE_H

#include <stdbool.h>

#include <libpmuctl.h>

#define PMUCTL_CPU_ID_SIZE	64

struct pmuctl_names {
	struct pmuctl_event_info *all;
	size_t nr;
};

struct pmuctl_known_pmu {
	uint32_t id;
	uint32_t flags;
	uint32_t scope;
	uint32_t first_cpu;
	char name[PMUCTL_NAME_SIZE];
	struct pmuctl_names events;
	struct pmuctl_names fields;
};

struct pmuctl_machine {
	struct pmuctl_known_pmu *pmus;
	size_t nr;
	size_t nr_cores;	/* kinds of core */
	char cpu_id[PMUCTL_CPU_ID_SIZE];	/* if not empty, in place of the real one */
};

#define pmuctl_for_each_known(pmu, machine) \
	for (const struct pmuctl_known_pmu *(pmu) = (machine)->pmus; \
	     (pmu) && (pmu) < (machine)->pmus + (machine)->nr; (pmu)++)

int pmuctl_machine_read(struct pmuctl_machine *machine, struct pmuctl_monitor *monitor);
void pmuctl_machine_free(struct pmuctl_machine *machine);
/* Whether users may call it by this name. Several can answer to one. */
bool pmuctl_pmu_answers_to(const struct pmuctl_machine *machine,
			   const struct pmuctl_known_pmu *pmu, const char *name);
/* As mapfile.csv has it: GenuineIntel-6-6A-6, or an Arm CPU's MIDR. Empty if it is not known. */
void pmuctl_pmu_cpu_id(const struct pmuctl_machine *machine, const struct pmuctl_known_pmu *pmu,
		       char id[PMUCTL_CPU_ID_SIZE]);
const struct pmuctl_event_info *pmuctl_names_find(const struct pmuctl_names *names,
						  const char *name);
uint64_t pmuctl_field_most(const struct pmuctl_event_info *field);
/* Replaces what the field held. The value must fit. */
void pmuctl_field_set(const struct pmuctl_event_info *field, uint64_t value,
		      struct pmuctl_event *event);
uint64_t pmuctl_field_get(const struct pmuctl_event_info *field, const struct pmuctl_event *event);

#endif
