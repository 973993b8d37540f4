/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_CLAIM_H
#define PMUCTL_CLAIM_H

#include <pmuctl/driver.h>

struct pmuctl_opener;

/* These need the registry's lock. The watchdog is parked in the name of parker, if any. */
void pmuctl_claim_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle);
int pmuctl_claim_get(struct pmuctl_pmu *pmu, const struct pmuctl_opener *parker,
		     struct pmuctl_refusal *refusal);
void pmuctl_claim_put(struct pmuctl_pmu *pmu);

/* For hotplug callbacks. */
void pmuctl_claims_add_cpu(unsigned int cpu);
void pmuctl_claims_remove_cpu(unsigned int cpu);

#endif
