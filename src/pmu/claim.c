// SPDX-License-Identifier: GPL-2.0-only
/* A PMU is taken, on all its CPUs, for its first monitor and until its last. */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/smp.h>

#include "abi/refusal.h"
#include "count/context.h"
#include "count/section.h"
#include "pmu/claim.h"
#include "pmu/registry.h"

/* Changed with hotplug held off, so that its callbacks need no lock. */
static LIST_HEAD(claimed_pmus);

static void open_bank(void *bank)
{
	guard(pmuctl_section)();
	pmuctl_bank_open(bank);
}

static void close_bank(void *bank)
{
	guard(pmuctl_section)();
	pmuctl_bank_close(bank);
}

static int claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	int err = pmu->ops->claim_cpu ? pmu->ops->claim_cpu(pmu, cpu) : 0;

	if (!err)
		smp_call_function_single(cpu, open_bank,
					 per_cpu_ptr(pmu->core.banks, cpu), true);
	return err;
}

static void release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_bank *bank = per_cpu_ptr(pmu->core.banks, cpu);

	if (!bank->held)
		return;
	smp_call_function_single(cpu, close_bank, bank, true);
	if (pmu->ops->release_cpu)
		pmu->ops->release_cpu(pmu, cpu);
}

static void release_cpus(struct pmuctl_pmu *pmu)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, pmu->cpus, cpu_online_mask)
		release_cpu(pmu, cpu);
}

static int take_hardware(struct pmuctl_pmu *pmu)
{
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	for_each_cpu_and(cpu, pmu->cpus, cpu_online_mask) {
		err = claim_cpu(pmu, cpu);
		if (err)
			break;
	}
	if (err)
		release_cpus(pmu);
	else
		list_add_tail(&pmu->core.claimed, &claimed_pmus);
	cpus_read_unlock();
	return err;
}

static void return_hardware(struct pmuctl_pmu *pmu)
{
	cpus_read_lock();
	list_del(&pmu->core.claimed);
	release_cpus(pmu);
	cpus_read_unlock();
}

int pmuctl_claim_check(struct pmuctl_pmu *pmu, struct pmuctl_refusal *refusal)
{
	struct pmuctl_refusal obstacle = {};

	lockdep_assert_held(&pmuctl_registry_lock);

	if (!pmu->core.nr_claims && pmu->ops->find_obstacle)
		pmu->ops->find_obstacle(pmu, &obstacle);
	if (!obstacle.reason)
		return 0;
	return pmuctl_refuse_with(refusal, obstacle.reason, obstacle.detail);
}

static int claim_first(struct pmuctl_pmu *pmu, struct pmuctl_refusal *refusal)
{
	int err;

	err = pmuctl_claim_check(pmu, refusal);
	if (err)
		return err;
	err = take_hardware(pmu);
	if (!err)
		return 0;
	return pmuctl_claim_check(pmu, refusal) ?:
	       pmuctl_refuse_with(refusal, PMUCTL_REASON_CLAIM_FAILED, -err);
}

int pmuctl_claim_get(struct pmuctl_pmu *pmu, struct pmuctl_refusal *refusal)
{
	lockdep_assert_held(&pmuctl_registry_lock);

	if (!try_module_get(pmu->owner))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_PMU);

	if (!pmu->core.nr_claims && pmuctl_pmu_needs_claim(pmu)) {
		int err = claim_first(pmu, refusal);

		if (err) {
			module_put(pmu->owner);
			return err;
		}
	}
	pmu->core.nr_claims++;
	return 0;
}

void pmuctl_claim_put(struct pmuctl_pmu *pmu)
{
	lockdep_assert_held(&pmuctl_registry_lock);

	if (!--pmu->core.nr_claims && pmuctl_pmu_needs_claim(pmu))
		return_hardware(pmu);
	module_put(pmu->owner);
}

/* A failure must not keep the CPU down. Its events wait, and say so. */
void pmuctl_claims_add_cpu(unsigned int cpu)
{
	struct pmuctl_pmu *pmu;

	list_for_each_entry(pmu, &claimed_pmus, core.claimed) {
		int err = cpumask_test_cpu(cpu, pmu->cpus) ? claim_cpu(pmu, cpu) : 0;

		if (err)
			pr_notice("cannot claim %s on CPU %u: %pe\n", pmu->name,
				  cpu, ERR_PTR(err));
	}
}

void pmuctl_claims_remove_cpu(unsigned int cpu)
{
	struct pmuctl_pmu *pmu;

	list_for_each_entry(pmu, &claimed_pmus, core.claimed)
		release_cpu(pmu, cpu);
}
