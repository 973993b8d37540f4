/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_CLAIM_H
#define PMUCTL_CLAIM_H

#include <pmuctl/driver.h>

/* These need the registry's lock. */
void pmuctl_claim_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle);
int pmuctl_claim_get(struct pmuctl_pmu *pmu, bool may_park, struct pmuctl_refusal *refusal);
void pmuctl_claim_put(struct pmuctl_pmu *pmu);

/* For hotplug callbacks. */
void pmuctl_claims_add_cpu(unsigned int cpu);
void pmuctl_claims_remove_cpu(unsigned int cpu);

#endif
