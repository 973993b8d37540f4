// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpuset.h"
#include "events/failure.h"
#include "events/machine.h"
#include "internal.h"

/* MIDR's variant and revision, which make no difference to the events. */
#define MIDR_STEPPING	0xf0000fULL

static int read_names(struct pmuctl_names *names, struct pmuctl_monitor *monitor, uint32_t pmu,
		      uint32_t options)
{
	for (;;) {
		struct pmuctl_event_info info = {
			sizeof(info), pmu, names->nr, .options = options
		};
		struct pmuctl_event_info *all;
		int err = pmuctl_get_event(monitor, &info);

		if (err)
			return err == -ENOENT ? 0 : err;
		all = pmuctl_grow(names->all, names->nr, sizeof(*all));
		if (!all)
			return -ENOMEM;
		names->all = all;
		all[names->nr++] = info;
	}
}

static int add_pmu(struct pmuctl_machine *machine, struct pmuctl_monitor *monitor,
		   const struct pmuctl_pmu_info *info, const uint8_t *cpus)
{
	struct pmuctl_known_pmu *pmu = pmuctl_grow(machine->pmus, machine->nr, sizeof(*pmu));
	uint32_t cpu = 0;

	if (!pmu)
		return -ENOMEM;
	while (cpu + 1 < monitor->nr_cpus && !cpuset_has(cpus, monitor->set_size, cpu))
		cpu++;
	machine->pmus = pmu;
	machine->nr_cores += !!(info->flags & PMUCTL_PMU_CORE);
	pmu += machine->nr++;
	*pmu = (struct pmuctl_known_pmu){ info->id, info->flags, info->scope, cpu };
	memcpy(pmu->name, info->name, sizeof(pmu->name));
	return read_names(&pmu->events, monitor, pmu->id, 0) ?:
	       read_names(&pmu->fields, monitor, pmu->id, PMUCTL_EVENT_INFO_FIELDS);
}

int pmuctl_machine_read(struct pmuctl_machine *machine, struct pmuctl_monitor *monitor)
{
	uint8_t *cpus = calloc(1, monitor->set_size);
	struct pmuctl_pmu_info info = {};
	int err = cpus ? 0 : -ENOMEM;

	while (!err) {
		info = (struct pmuctl_pmu_info){
			sizeof(info), info.id + 1, (uintptr_t)cpus, monitor->set_size,
			.options = PMUCTL_PMU_INFO_BRIEF
		};
		err = pmuctl_get_pmu(monitor, &info) ?: add_pmu(machine, monitor, &info, cpus);
	}
	free(cpus);
	if (err == -ENOENT)
		return 0;
	pmuctl_machine_free(machine);
	return pmuctl_fail(-err, "cannot list the PMUs: %s; use the module that came with this library",
			   strerror(-err));
}

void pmuctl_machine_free(struct pmuctl_machine *machine)
{
	pmuctl_for_each_known(pmu, machine) {
		free(pmu->events.all);
		free(pmu->fields.all);
	}
	free(machine->pmus);
	*machine = (struct pmuctl_machine){};
}

static bool has_pmu(const struct pmuctl_machine *machine, const char *name)
{
	pmuctl_for_each_known(pmu, machine) {
		if (pmuctl_same_name(pmu->name, name))
			return true;
	}
	return false;
}

bool pmuctl_pmu_answers_to(const struct pmuctl_machine *machine,
			   const struct pmuctl_known_pmu *pmu, const char *name)
{
	if (has_pmu(machine, name))
		return pmuctl_same_name(pmu->name, name);
	if (!(pmu->flags & PMUCTL_PMU_CORE))
		return false;
	/* What the kernel calls an Arm PMU depends on the firmware, and on its own version. */
	if (pmuctl_after(pmu->name, "armv") && pmuctl_same_name(name, "armv8_pmuv3"))
		return true;
	return machine->nr_cores == 1 &&
	       pmuctl_is_among(name, pmuctl_after(pmu->name, "armv") ? "cpu armv8_pmuv3_0" : "cpu");
}

static bool read_midr(uint32_t cpu, char id[PMUCTL_CPU_ID_SIZE])
{
	char path[96], line[32];
	uint64_t midr;
	FILE *file;
	bool found;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/regs/identification/midr_el1",
		 cpu);
	file = fopen(path, "re");
	if (!file)
		return false;
	found = fgets(line, sizeof(line), file) && pmuctl_read_number(line, &midr);
	if (found)
		snprintf(id, PMUCTL_CPU_ID_SIZE, "0x%016llx", midr & ~MIDR_STEPPING);
	fclose(file);
	return found;
}

static void read_cpuinfo(char id[PMUCTL_CPU_ID_SIZE])
{
	static const char *const keys[] = { "cpu family\t", "model\t", "stepping\t" };
	FILE *file = fopen("/proc/cpuinfo", "re");
	uint64_t numbers[PMUCTL_NR(keys)] = {};
	char line[128], vendor[16] = "";

	if (!file)
		return;
	while (fgets(line, sizeof(line), file) && *line != '\n') {
		const char *value = strstr(line, ": ");

		if (value && pmuctl_after(line, "vendor_id"))
			snprintf(vendor, sizeof(vendor), "%.*s", (int)strcspn(value + 2, "\n"),
				 value + 2);
		for (size_t i = 0; value && i < PMUCTL_NR(keys); i++) {
			if (pmuctl_after(line, keys[i]))
				pmuctl_read_number(value + 2, &numbers[i]);
		}
	}
	fclose(file);
	if (*vendor)
		snprintf(id, PMUCTL_CPU_ID_SIZE, "%s-%u-%X-%X", vendor, (unsigned int)numbers[0],
			 (unsigned int)numbers[1], (unsigned int)numbers[2]);
}

void pmuctl_pmu_cpu_id(const struct pmuctl_machine *machine, const struct pmuctl_known_pmu *pmu,
		       char id[PMUCTL_CPU_ID_SIZE])
{
	memcpy(id, machine->cpu_id, PMUCTL_CPU_ID_SIZE);
	if (!*id && !read_midr(pmu->first_cpu, id))
		read_cpuinfo(id);
}

const struct pmuctl_event_info *pmuctl_names_find(const struct pmuctl_names *names,
						  const char *name)
{
	for (size_t i = 0; i < names->nr; i++) {
		if (pmuctl_same_name(names->all[i].name, name))
			return &names->all[i];
	}
	return NULL;
}

uint64_t pmuctl_field_most(const struct pmuctl_event_info *field)
{
	return UINT64_MAX >> (64 - __builtin_popcountll(field->config ?: field->config1));
}

void pmuctl_field_set(const struct pmuctl_event_info *field, uint64_t value,
		      struct pmuctl_event *event)
{
	__u64 *word = field->config ? &event->config : &event->config1;

	for (uint64_t bits = field->config ?: field->config1; bits; bits &= bits - 1, value >>= 1) {
		uint64_t bit = bits & -bits;

		*word = value & 1 ? *word | bit : *word & ~bit;
	}
}

uint64_t pmuctl_field_get(const struct pmuctl_event_info *field, const struct pmuctl_event *event)
{
	uint64_t word = field->config ? event->config : event->config1, value = 0, place = 1;

	for (uint64_t bits = field->config ?: field->config1; bits; bits &= bits - 1, place <<= 1)
		value |= word & bits & -bits ? place : 0;
	return value;
}
