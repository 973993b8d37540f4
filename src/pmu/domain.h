/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A domain is the CPUs that share a PMU's registers, such as a package. Any of
 * them works its bank, so a caller who is inside needs no IPI. It is made when
 * its first CPU is claimed, and lasts as long as the PMU.
 */
#ifndef PMUCTL_DOMAIN_H
#define PMUCTL_DOMAIN_H

#include "schedule/bank.h"

/* All but the bank is stable while hotplug is held off and the PMU claimed. */
struct pmuctl_domain {
	struct list_head node;
	int key[PMUCTL_SCOPE_SYSTEM];	/* its ids, by scope */
	unsigned int index;
	cpumask_var_t cpus;		/* that are claimed */
	u32 nr_gaps;			/* times that it came back from having none */
	struct pmuctl_bank bank;
};

/* NULL if the scope is the CPU, or if this one has never been claimed. */
static inline struct pmuctl_domain *pmuctl_domain_of(const struct pmuctl_pmu *pmu, unsigned int cpu)
{
	return per_cpu_ptr(pmu->core.banks, cpu)->domain;
}

static inline struct pmuctl_bank *pmuctl_bank_of(const struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_domain *domain = pmuctl_domain_of(pmu, cpu);

	return domain ? &domain->bank : per_cpu_ptr(pmu->core.banks, cpu);
}

/* The CPU that is to work the bank for this one. second_choice is disturbed anyway. */
unsigned int pmuctl_domain_choose_cpu(const struct pmuctl_domain *domain,
				      unsigned int second_choice);

/* In the CPU's hotplug callback; or from anywhere, if hotplug is held off and nothing counts. */
int pmuctl_domain_join(struct pmuctl_pmu *pmu, unsigned int cpu);
void pmuctl_domain_leave(struct pmuctl_pmu *pmu, unsigned int cpu);

void pmuctl_domains_free(struct pmuctl_pmu *pmu);

#endif
