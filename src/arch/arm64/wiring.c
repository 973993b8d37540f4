// SPDX-License-Identifier: GPL-2.0-only
/* Reads from a device tree's PMU node which CPUs it is for, and how they interrupt. */
#include <linux/irq.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "arch/arm64/wiring.h"
#include "compat/irq.h"

#define AFFINITY "interrupt-affinity"

static int refuse(struct platform_device *device, const char *fault)
{
	dev_err(&device->dev, "%s; correct the device tree\n", fault);
	return -EINVAL;
}

/* A partition of the interrupt narrows it to some CPUs. */
static int read_ppi(struct platform_device *device, struct pmuv3_wiring *wiring)
{
	int irq = platform_get_irq(device, 0), err = pmuctl_get_ppi_cpus(device, &wiring->cpus);
	unsigned int cpu;

	for_each_cpu(cpu, &wiring->cpus)
		wiring->irqs[cpu] = irq;
	return err;
}

/* A guess at the order would send overflows to CPUs that cannot see them. */
static int read_spis(struct platform_device *device, int nr_irqs, struct pmuv3_wiring *wiring)
{
	struct device_node *node = device->dev.of_node;

	if (nr_irqs == 1 && nr_cpu_ids == 1 && !of_property_present(node, AFFINITY)) {
		cpumask_set_cpu(0, &wiring->cpus);
		wiring->irqs[0] = platform_get_irq(device, 0);
		return 0;
	}

	for (int i = 0; i < nr_irqs; i++) {
		struct device_node *cpu_node = of_parse_phandle(node, AFFINITY, i);
		int cpu;

		if (!cpu_node)
			return refuse(device, AFFINITY " does not name a CPU for each SPI");
		cpu = of_cpu_node_to_id(cpu_node);
		of_node_put(cpu_node);
		/* The kernel may have been told to use fewer CPUs. */
		if (cpu < 0)
			continue;
		if (cpumask_test_and_set_cpu(cpu, &wiring->cpus))
			return refuse(device, AFFINITY " names a CPU twice");
		wiring->irqs[cpu] = platform_get_irq(device, i);
	}
	return 0;
}

static int read_interrupts(struct platform_device *device, struct pmuv3_wiring *wiring)
{
	int nr_irqs = platform_irq_count(device), nr_ppis = 0;

	if (nr_irqs < 0)
		return nr_irqs;
	if (!nr_irqs) {
		cpumask_copy(&wiring->cpus, cpu_possible_mask);
		return 0;
	}

	wiring->interrupts = true;
	for (int i = 0; i < nr_irqs; i++)
		nr_ppis += irq_is_percpu_devid(platform_get_irq(device, i));
	if (!nr_ppis)
		return read_spis(device, nr_irqs, wiring);
	if (nr_ppis < nr_irqs)
		return refuse(device, "per-CPU interrupts and SPIs are mixed");
	if (nr_ppis > 1)
		return refuse(device, "there is more than one per-CPU interrupt");
	return read_ppi(device, wiring);
}

struct pmuv3_wiring *pmuctl_wiring_read(struct platform_device *device)
{
	struct pmuv3_wiring *wiring = kzalloc(struct_size(wiring, irqs, nr_cpu_ids), GFP_KERNEL);
	int err;

	if (!wiring)
		return ERR_PTR(-ENOMEM);
	err = read_interrupts(device, wiring);
	if (!err)
		return wiring;
	kfree(wiring);
	return ERR_PTR(err);
}
