// SPDX-License-Identifier: GPL-2.0-only
/*
 * A whole PMU driver, for hardware that it makes up: in each domain, four
 * counters of 32 bits that count time and have no interrupt.
 */
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/timekeeping.h>

#include <pmuctl/driver.h>

#define NR_COUNTERS	4
#define WIDTH		32

static const char *const scope_names[] = {
	[PMUCTL_SCOPE_CPU]	= "cpu",
	[PMUCTL_SCOPE_CORE]	= "core",
	[PMUCTL_SCOPE_CLUSTER]	= "cluster",
	[PMUCTL_SCOPE_DIE]	= "die",
	[PMUCTL_SCOPE_PACKAGE]	= "package",
	[PMUCTL_SCOPE_SYSTEM]	= "system",
};

static char *scope = "package";
module_param(scope, charp, 0444);
MODULE_PARM_DESC(scope, "Which CPUs share the counters: cpu, core, cluster, die, package or system");

/* A raw event is the length of its tick in nanoseconds. */
static const struct pmuctl_named_event events[] = {
	{ "nanoseconds", "ns", 1, 1, 1 },
	{ "microseconds", "us", NSEC_PER_USEC, 1, 1 },
	{ "milliseconds", "ms", NSEC_PER_MSEC, 1, 1 },
};

/* So users can also write example/tick=250/. */
static const struct pmuctl_field fields[] = {
	{ "tick", GENMASK_ULL(31, 0) },
};

struct example_counter {
	u32 tick_ns;
	u32 offset;		/* its value, less the ticks */
};

/* By domain. The core makes one call at a time in each, so they need no lock. */
static struct example_counter (*registers)[NR_COUNTERS];

static struct example_counter *counter_here(const struct pmuctl_pmu *pmu, unsigned int index)
{
	return &registers[pmuctl_pmu_domain(pmu, smp_processor_id())][index];
}

/* This clock is safe in an NMI, and never steps back. */
static u32 ticks_of(const struct example_counter *counter)
{
	return div_u64(ktime_get_raw_fast_ns(), counter->tick_ns);
}

static enum pmuctl_reason example_encode(const struct pmuctl_pmu *pmu,
					 const struct pmuctl_event *event,
					 enum pmuctl_target target,
					 struct pmuctl_encoding *encoding)
{
	if (event->type != PMUCTL_TYPE_RAW || !event->config)
		return PMUCTL_REASON_NO_EVENT;
	if (event->config > U32_MAX || event->config1)
		return PMUCTL_REASON_BAD_CONFIG;

	encoding->config = event->config;
	encoding->counters = pmu->general;
	encoding->flags = PMUCTL_ENCODING_MODELESS;
	return PMUCTL_REASON_NONE;
}

static void example_select(struct pmuctl_pmu *pmu, unsigned int index,
			   const struct pmuctl_encoding *encoding)
{
	counter_here(pmu, index)->tick_ns = encoding->config;
}

static u64 example_read(struct pmuctl_pmu *pmu, unsigned int index,
			const struct pmuctl_encoding *encoding)
{
	const struct example_counter *counter = counter_here(pmu, index);

	return counter->offset + ticks_of(counter);
}

static void example_start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values)
{
	for (unsigned int index = 0; index < NR_COUNTERS; index++) {
		struct example_counter *counter = counter_here(pmu, index);

		if (counters & BIT(index))
			counter->offset = values[index] - ticks_of(counter);
	}
}

/* Real hardware is halted first. The core does not read a counter that is stopped. */
static void example_stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values)
{
	for (unsigned int index = 0; index < NR_COUNTERS; index++) {
		if (counters & BIT(index))
			values[index] = example_read(pmu, index, NULL);
	}
}

static const struct pmuctl_pmu_ops example_ops = {
	.encode	= example_encode,
	.select	= example_select,
	.start	= example_start,
	.stop	= example_stop,
	.read	= example_read,
};

static struct pmuctl_pmu example_pmu = {
	.version	= PMUCTL_DRIVER_VERSION,
	.name		= "example",
	.owner		= THIS_MODULE,
	.ops		= &example_ops,
	.cpus		= cpu_possible_mask,
	.events		= events,
	.nr_events	= ARRAY_SIZE(events),
	.fields		= fields,
	.nr_fields	= ARRAY_SIZE(fields),
	.general	= GENMASK_ULL(NR_COUNTERS - 1, 0),
	.general_width	= WIDTH,
	/* With the shortest tick. */
	.wrap_ms	= BIT_ULL(WIDTH) / NSEC_PER_MSEC,
};

static int __init example_init(void)
{
	int found = match_string(scope_names, ARRAY_SIZE(scope_names), scope);
	int err;

	if (found < 0)
		return found;
	example_pmu.scope = found;

	registers = kcalloc(nr_cpu_ids, sizeof(*registers), GFP_KERNEL);
	if (!registers)
		return -ENOMEM;
	err = pmuctl_pmu_register(&example_pmu);
	if (err)
		kfree(registers);
	return err;
}
module_init(example_init);

static void __exit example_exit(void)
{
	pmuctl_pmu_unregister(&example_pmu);
	kfree(registers);
}
module_exit(example_exit);

MODULE_DESCRIPTION("An example of a PMU driver for pmuctl");
MODULE_LICENSE("GPL");
