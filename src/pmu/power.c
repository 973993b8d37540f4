// SPDX-License-Identifier: GPL-2.0-only
/*
 * Carries counts across deep idle and system sleep, which lose the registers.
 * Before the system sleeps, all CPUs but one go offline in the usual way.
 */
#include <linux/cpu_pm.h>
#include <linux/rculist.h>

#include "compat/syscore.h"
#include "pmu/domain.h"
#include "pmu/power.h"
#include "pmu/registry.h"

/* A domain may have things to count while this CPU, or every CPU, is idle. */
static bool is_lost_in_idle(const struct pmuctl_pmu *pmu)
{
	return pmu->ops->reset && !pmuctl_pmu_has_domains(pmu);
}

static void visit_banks(bool (*is_lost)(const struct pmuctl_pmu *pmu),
			void (*act)(struct pmuctl_bank *bank))
{
	struct pmuctl_pmu *pmu;

	guard(rcu)();
	list_for_each_entry_rcu(pmu, &pmuctl_pmus, core.registered) {
		struct pmuctl_bank *bank = pmuctl_bank_of(pmu, smp_processor_id());

		if (is_lost(pmu) && bank->held)
			act(bank);
	}
}

static int idle_changes(struct notifier_block *block, unsigned long action, void *unused)
{
	if (action == CPU_PM_ENTER)
		visit_banks(is_lost_in_idle, pmuctl_bank_suspend);
	else if (action == CPU_PM_EXIT || action == CPU_PM_ENTER_FAILED)
		visit_banks(is_lost_in_idle, pmuctl_bank_resume);
	return NOTIFY_OK;
}

static int system_sleeps(void)
{
	visit_banks(pmuctl_pmu_needs_claim, pmuctl_bank_suspend);
	return 0;
}

static void system_wakes(void)
{
	visit_banks(pmuctl_pmu_needs_claim, pmuctl_bank_resume);
}

static struct notifier_block idle_notifier = { .notifier_call = idle_changes };
PMUCTL_DEFINE_SYSCORE(sleep_notifier, system_sleeps, system_wakes);

int pmuctl_power_init(void)
{
	int err = cpu_pm_register_notifier(&idle_notifier);

	if (!err)
		register_syscore(&sleep_notifier);
	return err;
}

void pmuctl_power_exit(void)
{
	unregister_syscore(&sleep_notifier);
	cpu_pm_unregister_notifier(&idle_notifier);
	/* The notifier chain is walked under RCU, and unregistering does not wait. */
	synchronize_rcu();
}
