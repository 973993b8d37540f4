// SPDX-License-Identifier: GPL-2.0-only
/* A PMU is taken, on all its CPUs, for its first monitor and until its last. */
#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/user_namespace.h>

#include "abi/refusal.h"
#include "pmu/claim.h"
#include "pmu/domain.h"
#include "pmu/registry.h"
#include "pmu/trial.h"
#include "pmu/watchdog.h"

/* Changed under the registry's lock, and with hotplug held off for its callbacks' sake. */
static LIST_HEAD(claimed_pmus);

static void open_bank(void *bank)
{
	pmuctl_bank_open(bank);
}

static void close_bank(void *bank)
{
	pmuctl_bank_close(bank);
}

static int claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	int err;

	if (pmuctl_pmu_has_domains(pmu))
		return pmuctl_domain_join(pmu, cpu);
	err = pmu->ops->claim_cpu ? pmu->ops->claim_cpu(pmu, cpu) : 0;
	if (!err)
		smp_call_function_single(cpu, open_bank,
					 per_cpu_ptr(pmu->core.banks, cpu), true);
	return err;
}

static void release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuctl_bank *bank = per_cpu_ptr(pmu->core.banks, cpu);

	pmuctl_domain_leave(pmu, cpu);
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

static int claim_cpus(struct pmuctl_pmu *pmu)
{
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	for_each_cpu_and(cpu, pmu->cpus, cpu_online_mask) {
		err = claim_cpu(pmu, cpu);
		if (err)
			break;
	}
	if (err) {
		release_cpus(pmu);
	} else {
		pmuctl_trial_hold(pmu);
		list_add_tail(&pmu->core.claimed, &claimed_pmus);
	}
	cpus_read_unlock();
	return err;
}

static int take_hardware(struct pmuctl_pmu *pmu)
{
	int err = pmu->ops->claim ? pmu->ops->claim(pmu) : 0;

	if (err)
		return err;
	err = claim_cpus(pmu);
	if (err && pmu->ops->release)
		pmu->ops->release(pmu);
	return err;
}

/* The watchdog wants every kind of core. */
static void unpark_if_unused(void)
{
	struct pmuctl_pmu *pmu;

	list_for_each_entry(pmu, &claimed_pmus, core.claimed) {
		if (pmu->flags & PMUCTL_PMU_CORE)
			return;
	}
	pmuctl_watchdog_unpark();
}

static void return_hardware(struct pmuctl_pmu *pmu)
{
	cpus_read_lock();
	list_del(&pmu->core.claimed);
	release_cpus(pmu);
	cpus_read_unlock();

	if (pmu->ops->release)
		pmu->ops->release(pmu);
	unpark_if_unused();
}

/* Whoever has a claim keeps the watchdog parked, and so must be fit to have parked it. */
static bool is_kept_for_watchdog(const struct pmuctl_pmu *pmu)
{
	return pmu->flags & PMUCTL_PMU_CORE && pmuctl_watchdog_is_parked() &&
	       !ns_capable_noaudit(&init_user_ns, CAP_PERFMON) &&
	       !ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
}

void pmuctl_claim_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle)
{
	lockdep_assert_held(&pmuctl_registry_lock);

	*obstacle = (struct pmuctl_obstacle){};
	if (pmuctl_trial_found_dead(pmu))
		obstacle->reason = PMUCTL_REASON_NOT_COUNTING;
	else if (is_kept_for_watchdog(pmu))
		obstacle->reason = PMUCTL_REASON_WATCHDOG_BUSY;
	else if (!pmu->core.nr_claims && pmu->ops->find_obstacle)
		pmu->ops->find_obstacle(pmu, obstacle);
}

static int try_claim(struct pmuctl_pmu *pmu, struct pmuctl_refusal *refusal)
{
	struct pmuctl_obstacle obstacle;
	int err = take_hardware(pmu);

	if (!err)
		return 0;
	if (err == -ENOMEM)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	pmuctl_claim_find_obstacle(pmu, &obstacle);
	if (obstacle.reason)
		return pmuctl_refuse_with(refusal, obstacle.reason, obstacle.detail);
	/* Some of perf's events cannot be found: those whose task has exited, say. */
	if (err == -EBUSY && pmu->flags & PMUCTL_PMU_CORE)
		return pmuctl_refuse(refusal, PMUCTL_REASON_PERF_BUSY);
	return pmuctl_refuse_with(refusal, PMUCTL_REASON_CLAIM_FAILED, -err);
}

static int claim_first(struct pmuctl_pmu *pmu, bool may_park, struct pmuctl_refusal *refusal)
{
	int err = try_claim(pmu, refusal);

	if (!err || refusal->reason != PMUCTL_REASON_WATCHDOG_BUSY || !may_park)
		return err;

	err = pmuctl_watchdog_park();
	if (err)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_WATCHDOG_BUSY, -err);
	pmuctl_refusal_clear(refusal);
	err = try_claim(pmu, refusal);
	if (err)
		unpark_if_unused();
	return err;
}

/* A module whose init fails is freed, whoever has pinned it. */
static bool pin_driver(struct module *owner)
{
	return !owner || (READ_ONCE(owner->state) == MODULE_STATE_LIVE && try_module_get(owner));
}

int pmuctl_claim_get(struct pmuctl_pmu *pmu, bool may_park, struct pmuctl_refusal *refusal)
{
	lockdep_assert_held(&pmuctl_registry_lock);

	if (is_kept_for_watchdog(pmu))
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_WATCHDOG_BUSY,
					  may_park ? EACCES : 0);
	if (!pin_driver(pmu->owner))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_PMU);

	if (!pmu->core.nr_claims && pmuctl_pmu_needs_claim(pmu)) {
		int err = claim_first(pmu, may_park, refusal);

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
