// SPDX-License-Identifier: GPL-2.0-only
/* RAPL: energy counters of 32 bits that run freely, so perf can read them too. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/topology.h>

#include <pmuctl/driver.h>

#include "arch/x86/rapl.h"
#include "compat/x86.h"

/* A count is 2^-shift joules. */
#define UNIT_SHIFT	GENMASK_ULL(12, 8)
#define WIDTH		32
#define MOST_WATTS	4000

/* perf's numbers for them. */
enum { CORES = 1, PACKAGE, MEMORY, GRAPHICS, PLATFORM, NR_DOMAINS };

#define CLIENT		(BIT(CORES) | BIT(PACKAGE) | BIT(GRAPHICS))
#define SERVER		(BIT(CORES) | BIT(PACKAGE) | BIT(MEMORY))

static const struct {
	const char *name;
	u32 intel_msr;
} domains[NR_DOMAINS] = {
	[CORES]		= { "energy-cores", MSR_PP0_ENERGY_STATUS },
	[PACKAGE]	= { "energy-pkg", MSR_PKG_ENERGY_STATUS },
	[MEMORY]	= { "energy-ram", MSR_DRAM_ENERGY_STATUS },
	[GRAPHICS]	= { "energy-gpu", MSR_PP1_ENERGY_STATUS },
	[PLATFORM]	= { "energy-psys", MSR_PLATFORM_ENERGY_STATUS },
};

struct product {
	u8 models[24];			/* of Intel's family 6 */
	u8 domains;			/* whose units we know, if it has them */
	u8 memory_shift;		/* if it ignores the unit register */
	bool platform_in_joules;
};

static const struct product products[] = {
	/* Silvermont and Airmont read the unit register otherwise. */
	{ { 0x37, 0x4a, 0x4c, 0x4d, 0x5a, 0x75 } },
	/* Sandy Bridge and Ivy Bridge */
	{ { 0x2a, 0x3a }, CLIENT },
	{ { 0x2d, 0x3e }, SERVER },
	/* Haswell, Broadwell and Goldmont */
	{ { 0x3c, 0x3d, 0x45, 0x46, 0x47, 0x5c, 0x5f, 0x7a }, CLIENT | BIT(MEMORY) },
	/* Servers from Haswell to Ice Lake, and Xeon Phi */
	{ { 0x3f, 0x4f, 0x55, 0x56, 0x57, 0x6a, 0x6c, 0x85 }, SERVER, .memory_shift = 16 },
	/* Sapphire Rapids and Emerald Rapids */
	{ { 0x8f, 0xcf }, SERVER | BIT(PLATFORM), .platform_in_joules = true },
	/* Clients from Skylake to Lunar Lake */
	{ { 0x4e, 0x5e, 0x66, 0x7d, 0x7e, 0x8c, 0x8d, 0x8e, 0x97, 0x9a, 0x9e, 0xa5,
	    0xa6, 0xaa, 0xac, 0xb5, 0xb7, 0xba, 0xbd, 0xbe, 0xbf, 0xc5, 0xc6 },
	  CLIENT | BIT(MEMORY) | BIT(PLATFORM) },
};

/* Only memory and the platform have ever had units of their own. */
static const struct product other_intel = { .domains = CLIENT };
static const struct product amd = { .domains = BIT(PACKAGE) };

static const struct pmuctl_field field = { "event", GENMASK_ULL(7, 0) };
static struct pmuctl_named_event events[NR_DOMAINS];
static u32 msrs[NR_DOMAINS];		/* 0 where the machine has none */

static enum pmuctl_reason rapl_encode(const struct pmuctl_pmu *pmu,
				      const struct pmuctl_event *event, enum pmuctl_target target,
				      struct pmuctl_encoding *encoding)
{
	if (event->config1)
		return PMUCTL_REASON_BAD_CONFIG;
	if (event->type != PMUCTL_TYPE_RAW || event->config >= NR_DOMAINS)
		return PMUCTL_REASON_NO_EVENT;

	encoding->config = msrs[array_index_nospec(event->config, NR_DOMAINS)];
	encoding->flags = PMUCTL_ENCODING_MODELESS;
	return encoding->config ? PMUCTL_REASON_NONE : PMUCTL_REASON_NO_EVENT;
}

static u64 rapl_read(struct pmuctl_pmu *pmu, unsigned int counter,
		     const struct pmuctl_encoding *encoding)
{
	u64 value;

	return rdmsrq_safe(encoding->config, &value) ? 0 : value;
}

static const struct pmuctl_pmu_ops rapl_ops = {
	.encode	= rapl_encode,
	.read	= rapl_read,
};

static struct pmuctl_pmu rapl_pmu = {
	.version	= PMUCTL_DRIVER_VERSION,
	.name		= "power",
	.owner		= THIS_MODULE,
	.ops		= &rapl_ops,
	.cpus		= cpu_possible_mask,
	.scope		= PMUCTL_SCOPE_PACKAGE,
	.events		= events,
	.fields		= &field,
	.nr_fields	= 1,
	.value_width	= WIDTH,
};

static const struct product *find_intel_product(void)
{
	for (unsigned int i = 0; boot_cpu_data.x86 == 6 && i < ARRAY_SIZE(products); i++) {
		if (memchr(products[i].models, boot_cpu_data.x86_model, sizeof(products[i].models)))
			return &products[i];
	}
	return &other_intel;
}

/* A domain that is absent faults, or stays at zero. */
static void add_if_present(unsigned int domain, u32 msr, unsigned int shift)
{
	u32 wrap_ms = div_u64(BIT_ULL(WIDTH - shift) * MSEC_PER_SEC, MOST_WATTS);
	u64 value;

	if (rdmsrq_safe(msr, &value) || !(u32)value)
		return;
	msrs[domain] = msr;
	events[rapl_pmu.nr_events++] = (struct pmuctl_named_event){
		domains[domain].name, "Joules", domain, 1, BIT_ULL(shift)
	};
	rapl_pmu.wrap_ms = min_not_zero(rapl_pmu.wrap_ms, wrap_ms);
}

static void find_domains(const struct product *product, u32 unit_msr)
{
	u64 units;

	if (rdmsrq_safe(unit_msr, &units) || FIELD_GET(UNIT_SHIFT, units) < 8 ||
	    FIELD_GET(UNIT_SHIFT, units) > 24)
		return;

	for (unsigned int domain = CORES; domain < NR_DOMAINS; domain++) {
		u32 msr = product == &amd ? MSR_AMD_PKG_ENERGY_STATUS : domains[domain].intel_msr;
		unsigned int shift = FIELD_GET(UNIT_SHIFT, units);

		if (domain == MEMORY && product->memory_shift)
			shift = product->memory_shift;
		if (domain == PLATFORM && product->platform_in_joules)
			shift = 0;
		if (product->domains & BIT(domain))
			add_if_present(domain, msr, shift);
	}
}

/* A hypervisor may offer the registers and leave them standing. */
static bool package_draws_power(void)
{
	struct pmuctl_encoding package = { msrs[PACKAGE] };
	u64 before, after;

	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return true;
	migrate_disable();
	before = rapl_read(&rapl_pmu, 0, &package);
	msleep(20);
	after = rapl_read(&rapl_pmu, 0, &package);
	migrate_enable();
	return after != before;
}

int pmuctl_rapl_init(void)
{
	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL) {
		find_domains(find_intel_product(), MSR_RAPL_POWER_UNIT);
		if (topology_max_dies_per_package() > 1)
			rapl_pmu.scope = PMUCTL_SCOPE_DIE;
	} else if (boot_cpu_has(X86_FEATURE_RAPL)) {
		find_domains(&amd, MSR_AMD_RAPL_POWER_UNIT);
	}
	if (rapl_pmu.nr_events && !package_draws_power())
		rapl_pmu.nr_events = 0;
	return rapl_pmu.nr_events ? pmuctl_pmu_register(&rapl_pmu) : 0;
}

void pmuctl_rapl_exit(void)
{
	if (rapl_pmu.nr_events)
		pmuctl_pmu_unregister(&rapl_pmu);
}
