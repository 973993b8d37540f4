// SPDX-License-Identifier: GPL-2.0-only
/*
 * Drives a PMU that the kernel has no driver for. Binding its node only reads
 * the wiring: the interrupt is requested at a claim, and freed with it.
 */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/mod_devicetable.h>
#include <linux/platform_device.h>
#include <linux/property.h>
#include <linux/slab.h>

#include "arch/arm64/classes.h"
#include "arch/arm64/platform.h"
#include "arch/arm64/wiring.h"
#include "compat/irq.h"

/* One CPU's PMU. */
struct unit {
	struct pmuctl_pmu *pmu;
	unsigned int irq;	/* 0 if it has none */
	u8 __percpu *cookie;	/* in a PMU's first: tells it from others that share the PPI */
	struct pmuv3_registers found;
};

static struct unit __percpu *units;
static bool driver_is_registered, lacked_memory;

static bool has_ppi(const struct unit *unit)
{
	return unit->irq && irq_is_percpu_devid(unit->irq);
}

static bool has_spi(const struct unit *unit)
{
	return unit->irq && !irq_is_percpu_devid(unit->irq);
}

static irqreturn_t handle_spi(int irq, void *data)
{
	struct unit *unit = data;

	return pmuctl_pmuv3_interrupt(unit->pmu);
}

static irqreturn_t handle_ppi(int irq, void *cookie)
{
	return pmuctl_pmuv3_interrupt(this_cpu_ptr(units)->pmu);
}

static struct unit *any_unit(const struct pmuctl_pmu *pmu)
{
	return per_cpu_ptr(units, cpumask_first(pmu->cpus));
}

static int request_ppi(struct pmuctl_pmu *pmu)
{
	struct unit *unit = any_unit(pmu);
	int err;

	if (!has_ppi(unit))
		return 0;
	unit->cookie = alloc_percpu(u8);
	if (!unit->cookie)
		return -ENOMEM;
	err = request_percpu_irq_affinity(unit->irq, handle_ppi, KBUILD_MODNAME, pmu->cpus,
					  unit->cookie);
	if (err)
		free_percpu(unit->cookie);
	return err;
}

static void free_ppi(struct pmuctl_pmu *pmu)
{
	const struct unit *unit = any_unit(pmu);

	if (!has_ppi(unit))
		return;
	free_percpu_irq(unit->irq, unit->cookie);
	free_percpu(unit->cookie);
}

/*
 * Only its own CPU can see and clear an overflow, so nobody may move the
 * interrupt. Nor will hotplug: the CPU is released before it goes.
 */
static int request_spi(struct unit *unit, unsigned int cpu)
{
	unsigned long flags = IRQF_PERCPU | IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN;
	int err = request_irq(unit->irq, handle_spi, flags, KBUILD_MODNAME, unit);

	if (err)
		return err;
	err = irq_set_affinity(unit->irq, cpumask_of(cpu));
	if (err)
		free_irq(unit->irq, unit);
	return err;
}

static void take_here(void *data)
{
	struct unit *unit = data;

	pmuctl_pmuv3_take(unit->pmu, &unit->found);
	if (has_ppi(unit))
		enable_percpu_irq(unit->irq, IRQ_TYPE_NONE);
}

static void return_here(void *data)
{
	struct unit *unit = data;

	if (has_ppi(unit))
		disable_percpu_irq(unit->irq);
	pmuctl_pmuv3_restore(unit->pmu, &unit->found);
}

/* The registers as found may assert the interrupt, so it is on only in between. */
static int claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct unit *unit = per_cpu_ptr(units, cpu);
	int err = has_spi(unit) ? request_spi(unit, cpu) : 0;

	if (err)
		return err;
	smp_call_function_single(cpu, take_here, unit, true);
	if (has_spi(unit))
		enable_irq(unit->irq);
	return 0;
}

static void release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct unit *unit = per_cpu_ptr(units, cpu);

	if (has_spi(unit))
		free_irq(unit->irq, unit);
	smp_call_function_single(cpu, return_here, unit, true);
}

static const struct pmuv3_method platform_method = {
	.name = "platform driver",
	.ops = {
		PMUV3_COMMON_OPS,
		.claim		= request_ppi,
		.release	= free_ppi,
		.claim_cpu	= claim_cpu,
		.release_cpu	= release_cpu,
	},
};

/* The class keeps nothing of the device's, and so does not depend on staying bound. */
static int add_node(struct platform_device *device)
{
	struct pmuv3_wiring *wiring __free(kfree) = pmuctl_wiring_read(device);
	struct pmuv3_class *class;
	unsigned int cpu;

	if (IS_ERR(wiring))
		return PTR_ERR(wiring);
	class = pmuctl_class_create(&platform_method, device_get_match_data(&device->dev),
				    &wiring->cpus, wiring->interrupts);
	if (PTR_ERR(class) == -EBUSY)
		dev_err(&device->dev, "another PMU node has these CPUs; correct the device tree\n");
	if (IS_ERR(class))
		return PTR_ERR(class);

	for_each_cpu(cpu, &wiring->cpus) {
		per_cpu_ptr(units, cpu)->pmu = &class->pmu;
		per_cpu_ptr(units, cpu)->irq = wiring->irqs[cpu];
	}
	return 0;
}

/* The driver core keeps a probe's error to itself. */
static int probe(struct platform_device *device)
{
	int err = add_node(device);

	lacked_memory |= err == -ENOMEM;
	return err;
}

/* Each is named as the built-in driver would name it, so that events are spelled alike. */
#define NODE(string, name)	{ .compatible = string, .data = name }
#define CORTEX(arch, core)	NODE("arm,cortex-" #core "-pmu", #arch "_cortex_" #core)
#define NEOVERSE(arch, core)	NODE("arm,neoverse-" #core "-pmu", #arch "_neoverse_" #core)

static const struct of_device_id nodes[] = {
	NODE("arm,armv8-pmuv3", "armv8_pmuv3"),
	CORTEX(armv8, a34), CORTEX(armv8, a35), CORTEX(armv8, a53), CORTEX(armv8, a55),
	CORTEX(armv8, a57), CORTEX(armv8, a65), CORTEX(armv8, a72), CORTEX(armv8, a73),
	CORTEX(armv8, a75), CORTEX(armv8, a76), CORTEX(armv8, a77), CORTEX(armv8, a78),
	CORTEX(armv8, x1),
	CORTEX(armv9, a510), CORTEX(armv9, a520), CORTEX(armv9, a710), CORTEX(armv9, a715),
	CORTEX(armv9, a720), CORTEX(armv9, a725), CORTEX(armv9, x2), CORTEX(armv9, x3),
	CORTEX(armv9, x4), CORTEX(armv9, x925),
	NEOVERSE(armv8, e1), NEOVERSE(armv8, n1), NEOVERSE(armv8, v1), NEOVERSE(armv8, v2),
	NEOVERSE(armv8, v3), NEOVERSE(armv8, v3ae), NEOVERSE(armv9, n2), NEOVERSE(armv9, n3),
	NODE("brcm,vulcan-pmu", "armv8_brcm_vulcan"),
	NODE("cavium,thunder-pmu", "armv8_cavium_thunder"),
	NODE("nvidia,carmel-pmu", "armv8_nvidia_carmel"),
	NODE("nvidia,denver-pmu", "armv8_nvidia_denver"),
	{}
};

static struct platform_driver driver = {
	.driver = {
		.name		= KBUILD_MODNAME,
		.of_match_table	= nodes,
	},
};

int pmuctl_platform_init(void)
{
	int err;

	units = alloc_percpu(struct unit);
	if (!units)
		return -ENOMEM;
	/* This binds now or never, and leaves sysfs no way to unbind. */
	err = platform_driver_probe(&driver, probe);
	driver_is_registered = !err;
	if (lacked_memory)
		return -ENOMEM;
	return err == -ENODEV ? 0 : err;
}

void pmuctl_platform_exit(void)
{
	if (driver_is_registered)
		platform_driver_unregister(&driver);
	free_percpu(units);
}
