/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_WIRING_H
#define PMUCTL_ARM64_WIRING_H

#include <linux/cpumask.h>

struct platform_device;

/* The CPUs of a PMU node, and the interrupt of each. Either all have one or none has. */
struct pmuv3_wiring {
	struct cpumask cpus;
	bool interrupts;
	unsigned int irqs[];	/* by CPU */
};

/* The caller frees it. A node that makes no sense is refused, and the log says why. */
struct pmuv3_wiring *pmuctl_wiring_read(struct platform_device *device);

#endif
