/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_REGISTRY_H
#define PMUCTL_REGISTRY_H

#include <linux/mutex.h>

#include <pmuctl/driver.h>

extern struct mutex pmuctl_registry_lock;
extern struct list_head pmuctl_pmus;

#define pmuctl_for_each_pmu(pmu) \
	list_for_each_entry(pmu, &pmuctl_pmus, core.registered)

static inline bool pmuctl_pmu_has_domains(const struct pmuctl_pmu *pmu)
{
	return pmu->scope != PMUCTL_SCOPE_CPU;
}

#endif
