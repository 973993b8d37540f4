/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_CLAIM_H
#define PMUCTL_X86_CLAIM_H

#include <pmuctl/driver.h>

/* For struct pmuctl_pmu_ops. */
void pmuctl_x86_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle);
int pmuctl_x86_claim(struct pmuctl_pmu *pmu);
void pmuctl_x86_release(struct pmuctl_pmu *pmu);
int pmuctl_x86_claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu);
void pmuctl_x86_release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu);
void pmuctl_x86_reset(struct pmuctl_pmu *pmu);

int pmuctl_x86_claim_init(void);
void pmuctl_x86_claim_exit(void);

#endif
