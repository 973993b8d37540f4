// SPDX-License-Identifier: GPL-2.0-only
/* The PMUs. tests/vm/lib/machine.sh gives each its CPU's family and model. */
#include <string.h>

#include "pmu.h"

#define INTEL(title, ...)	{ .name = title, .vendor = &pmu_intel, __VA_ARGS__ }
#define AMD(title, ...)		{ .name = title, .vendor = &pmu_amd, .width = 48, __VA_ARGS__ }

/* Package, cores and memory. A server's memory ignores the unit register. */
static const struct energy_domain server_energy[] = {
	{ 0x611, 200 }, { 0x639, 120 }, { 0x619, 25, .shift = 16 }, {}
};

/* Package, cores, graphics and platform. */
static const struct energy_domain client_energy[] = {
	{ 0x611, 200 }, { 0x639, 120 }, { 0x641, 10 }, { 0x64d, 250 }, {}
};

static const struct energy_domain amd_energy[] = { { 0xc001029b, 200 }, {} };

static const struct energy_domain dead_energy[] = { { 0x611, 0 }, {} };

static const struct model small_core =
	INTEL("", .version = 5, .width = 48, .general = 0x3f, .fixed = 0x7, .full_width = true,
	      .core_type = 0x20000001, .energy = client_energy);

static const struct model models[] = {
	INTEL("intel", .version = 5, .width = 48, .general = 0xff, .fixed = 0xf,
	      .full_width = true, .energy = server_energy),
	INTEL("intel-v1", .version = 1, .width = 40, .general = 0x3),
	INTEL("intel-v2", .version = 2, .width = 40, .general = 0x3, .fixed = 0x7),
	INTEL("intel-v3", .version = 3, .width = 48, .general = 0xf, .fixed = 0x7,
	      .missing_events = 0x44),
	INTEL("intel-v6", .version = 6, .width = 48, .general = 0x3ff, .fixed = 0x77,
	      .full_width = true, .energy = server_energy),
	INTEL("intel-hybrid", .version = 5, .width = 48, .general = 0xff, .fixed = 0xf,
	      .full_width = true, .core_type = 0x40000001, .odd_cpus = &small_core,
	      .energy = client_energy),
	INTEL("intel-dead", .version = 2, .width = 48, .general = 0xf, .fixed = 0x7,
	      .full_width = true, .never_counts = true, .energy = dead_energy),
	AMD("amd", .version = 2, .general = 0x3f, .has_pairs = true, .energy = amd_energy),
	AMD("amd-core", .version = 1, .general = 0x3f, .has_pairs = true, .energy = amd_energy),
	AMD("amd-legacy", .general = 0xf),
	AMD("hygon", .version = 1, .general = 0x3f, .has_pairs = true, .energy = amd_energy),
};

bool pmu_init(struct pmu *pmu, const char *name, unsigned int cpu)
{
	for (size_t i = 0; i < sizeof(models) / sizeof(models[0]); i++) {
		const struct model *model = &models[i];

		if (strcmp(name, model->name) != 0)
			continue;
		pmu->smallest = model->odd_cpus ? model->odd_cpus : model;
		pmu->model = cpu % 2 ? pmu->smallest : model;
		/* For software that knows no global control. */
		pmu->control = pmu->model->general;
		pmu->random = cpu;
		return true;
	}
	return false;
}
