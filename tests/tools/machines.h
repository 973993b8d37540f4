/* SPDX-License-Identifier: GPL-2.0-only */
/* Machines as the module would describe them. The fields are those of Linux's format files. */
#ifndef TESTS_MACHINES_H
#define TESTS_MACHINES_H

#include "events/catalog.h"

#define FIELD(title, ...)	{ .name = title, .config = __VA_ARGS__ }
#define NAMED(title, code)	{ .type = PMUCTL_TYPE_RAW, .config = (code), 1, 1, title }
#define NAMES(array)		{ array, PMUCTL_NR(array) }
#define SOFTWARE_PMU		{ 1, PMUCTL_PMU_SOFTWARE, .name = "software" }
#define CORE_PMU(id, title, events, fields) \
	{ id, PMUCTL_PMU_CORE, .name = "" title, NAMES(events), NAMES(fields) }

static struct pmuctl_event_info intel_fields[] = {
	FIELD("event", 0xff), FIELD("umask", 0xff000000ff00), FIELD("edge", 1 << 18),
	FIELD("pc", 1 << 19), FIELD("any", 1 << 21), FIELD("inv", 1 << 23),
	FIELD("cmask", 0xff000000), FIELD("eq", 1ULL << 36),
	FIELD("offcore_rsp", 0, .config1 = ~0ULL),
};

static struct pmuctl_event_info amd_fields[] = {
	FIELD("event", 0xf000000ff), FIELD("umask", 0xff00), FIELD("edge", 1 << 18),
	FIELD("inv", 1 << 23), FIELD("cmask", 0xff000000),
};

static struct pmuctl_event_info arm_fields[] = { FIELD("event", 0xffff) };
static struct pmuctl_event_info power_fields[] = { FIELD("event", 0xff) };
static struct pmuctl_event_info x86_events[] = { NAMED("cpu-cycles", 0x3c) };
static struct pmuctl_event_info arm_events[] = { NAMED("inst_retired", 0x08) };
static struct pmuctl_event_info power_events[] = {
	{ .type = PMUCTL_TYPE_RAW, .config = 2, 1, 16384, "energy-pkg", "Joules" },
};

static struct pmuctl_known_pmu intel_pmus[] = {
	SOFTWARE_PMU, CORE_PMU(2, "cpu", x86_events, intel_fields),
	{ 3, 0, PMUCTL_SCOPE_PACKAGE, 0, "power", NAMES(power_events), NAMES(power_fields) },
};

static struct pmuctl_known_pmu hybrid_pmus[] = {
	SOFTWARE_PMU, CORE_PMU(2, "cpu_core", x86_events, intel_fields),
	CORE_PMU(3, "cpu_atom", x86_events, intel_fields),
};

static struct pmuctl_known_pmu amd_pmus[] = { CORE_PMU(2, "cpu", x86_events, amd_fields) };

static struct pmuctl_known_pmu arm_pmus[] = {
	CORE_PMU(2, "armv8_cortex_a57", arm_events, arm_fields),
};

static struct pmuctl_known_pmu clusters_pmus[] = {
	CORE_PMU(2, "armv8_cortex_a53", arm_events, arm_fields),
	CORE_PMU(3, "armv8_cortex_a57", arm_events, arm_fields),
};

enum machine { INTEL, HYBRID, AMD, ARM, CLUSTERS, NR_MACHINES };

static const struct pmuctl_machine machines[NR_MACHINES] = {
	[INTEL] = { intel_pmus, PMUCTL_NR(intel_pmus), 1, "GenuineIntel-6-6A-6" },
	[HYBRID] = { hybrid_pmus, PMUCTL_NR(hybrid_pmus), 2, "GenuineIntel-6-97-2" },
	[AMD] = { amd_pmus, 1, 1, "AuthenticAMD-25-11-1" },
	[ARM] = { arm_pmus, 1, 1, "0x00000000410fd070" },
	[CLUSTERS] = { clusters_pmus, 2, 2, "0x00000000410fd070" },
};

/* Parses and resolves. After a failure, the list is empty. */
static inline int read_events(struct pmuctl_catalog *catalog, const char *text,
			      struct pmuctl_specs *list)
{
	int err = pmuctl_parse(list, text);

	for (size_t i = 0; !err && i < list->nr; i++)
		err = pmuctl_resolve(catalog, &list->specs[i]);
	if (err)
		pmuctl_specs_truncate(list, 0);
	return err;
}

#endif
