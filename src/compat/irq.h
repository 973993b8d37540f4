/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Older kernels give each partition of a per-CPU interrupt a number of its own.
 * Newer ones have one number, with a handler for each set of CPUs.
 */
#ifndef PMUCTL_COMPAT_IRQ_H
#define PMUCTL_COMPAT_IRQ_H

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/platform_device.h>

#include "compat/features.h"

/* Those of the device's first interrupt, which is a per-CPU one. */
static inline int pmuctl_get_ppi_cpus(struct platform_device *device, struct cpumask *cpus)
{
#ifdef HAVE_IRQ_AFFINITY
	const struct cpumask *affinity;
	int irq = platform_get_irq_affinity(device, 0, &affinity);

	if (irq < 0)
		return irq;
	cpumask_copy(cpus, affinity);
	return 0;
#else
	return irq_get_percpu_devid_partition(platform_get_irq(device, 0), cpus);
#endif
}

#ifndef HAVE_IRQ_AFFINITY
static inline int request_percpu_irq_affinity(unsigned int irq, irq_handler_t handler,
					      const char *name, const struct cpumask *cpus,
					      void __percpu *cookie)
{
	return request_percpu_irq(irq, handler, name, cookie);
}
#endif

#endif
