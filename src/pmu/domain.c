// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "compat/compat.h"
#include "pmu/domain.h"

/* An id may repeat in each of the next wider units, so those are part of the key. */
static void make_key(int key[PMUCTL_SCOPE_SYSTEM], enum pmuctl_scope scope, unsigned int cpu)
{
	key[PMUCTL_SCOPE_CORE] = topology_core_id(cpu);
	key[PMUCTL_SCOPE_CLUSTER] = topology_cluster_id(cpu);
	key[PMUCTL_SCOPE_DIE] = topology_die_id(cpu);
	key[PMUCTL_SCOPE_PACKAGE] = topology_physical_package_id(cpu);

	/* The kernel then takes each core for one. */
	if (scope == PMUCTL_SCOPE_CLUSTER && !pmuctl_cluster_is_known(cpu))
		scope = PMUCTL_SCOPE_CORE;
	memset(key, 0, scope * sizeof(*key));
}

static struct pmuctl_domain *find_or_add(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_domain *domain;
	int key[PMUCTL_SCOPE_SYSTEM];

	make_key(key, pmu->scope, cpu);
	list_for_each_entry(domain, &pmu->core.domains, node) {
		if (!memcmp(domain->key, key, sizeof(key)))
			return domain;
	}

	domain = kzalloc_node(sizeof(*domain), GFP_KERNEL, cpu_to_node(cpu));
	if (!domain || !zalloc_cpumask_var(&domain->cpus, GFP_KERNEL)) {
		kfree(domain);
		return NULL;
	}
	memcpy(domain->key, key, sizeof(key));
	domain->index = cpu;
	pmuctl_bank_init(&domain->bank, pmu);
	list_add(&domain->node, &pmu->core.domains);
	return domain;
}

int pmuctl_domain_join(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_domain *domain = find_or_add(pmu, cpu);
	int err;

	if (!domain)
		return -ENOMEM;
	per_cpu_ptr(pmu->core.banks, cpu)->domain = domain;
	cpumask_set_cpu(cpu, domain->cpus);
	if (domain->bank.held)
		return 0;

	err = pmu->ops->claim_cpu ? pmu->ops->claim_cpu(pmu, cpu) : 0;
	if (err)
		return err;
	/* While the system sleeps, there is nothing to miss. */
	domain->nr_gaps += !cpuhp_tasks_frozen;
	pmuctl_bank_open(&domain->bank);
	return 0;
}

static void adopt_here(void *bank)
{
	pmuctl_bank_adopt(bank);
}

void pmuctl_domain_leave(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_domain *domain = pmuctl_domain_of(pmu, cpu);
	bool had_timers;

	if (!domain || !cpumask_test_and_clear_cpu(cpu, domain->cpus) || !domain->bank.held)
		return;

	/* Left to itself, a timer of this CPU might move outside the domain. */
	had_timers = hrtimer_cancel(&domain->bank.rotation) | hrtimer_cancel(&domain->bank.poll);
	if (cpumask_empty(domain->cpus)) {
		pmuctl_bank_close(&domain->bank);
		if (pmu->ops->release_cpu)
			pmu->ops->release_cpu(pmu, cpu);
	} else if (had_timers && pmuctl_bank_has_contexts(&domain->bank)) {
		smp_call_function_any(domain->cpus, adopt_here, &domain->bank, true);
	}
}

unsigned int pmuctl_domain_choose_cpu(const struct pmuctl_domain *domain,
				      unsigned int second_choice)
{
	unsigned int here = smp_processor_id();

	/* A bank that is not held makes no call to its driver. */
	if (!domain->bank.held || cpumask_test_cpu(here, domain->cpus))
		return here;
	if (cpumask_test_cpu(second_choice, domain->cpus))
		return second_choice;
	return cpumask_first(domain->cpus);
}

unsigned int pmuctl_pmu_domain(const struct pmuctl_pmu *pmu, unsigned int cpu)
{
	const struct pmuctl_domain *domain = pmuctl_domain_of(pmu, cpu);

	return domain ? domain->index : cpu;
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_domain);

void pmuctl_domains_free(struct pmuctl_pmu *pmu)
{
	struct pmuctl_domain *domain, *next;

	list_for_each_entry_safe(domain, next, &pmu->core.domains, node) {
		free_cpumask_var(domain->cpus);
		kfree(domain);
	}
}
