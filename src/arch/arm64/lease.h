/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_LEASE_H
#define PMUCTL_ARM64_LEASE_H

#include "arch/arm64/classes.h"

#ifdef CONFIG_HW_PERF_EVENTS

/*
 * The class, perhaps a new one, for an online CPU's built-in driver; NULL if the
 * CPU has no such driver. Hotplug is held off.
 */
struct pmuv3_class *pmuctl_lease_find_class(unsigned int cpu);

int pmuctl_lease_init(void);
void pmuctl_lease_exit(void);

#else

static inline struct pmuv3_class *pmuctl_lease_find_class(unsigned int cpu) { return NULL; }
static inline int pmuctl_lease_init(void) { return 0; }
static inline void pmuctl_lease_exit(void) {}

#endif
#endif
