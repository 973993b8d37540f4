// SPDX-License-Identifier: GPL-2.0-only
/* One register opens the counters to user mode, so the grant follows the thread. */
#include <linux/irq_work.h>
#include <linux/perf/arm_pmuv3.h>

#include "arch/direct.h"

static DEFINE_PER_CPU(u32, user_access);

static void write_access(struct irq_work *unused)
{
	write_pmuserenr(__this_cpu_read(user_access));
}

static DEFINE_PER_CPU(struct irq_work, rewrite) = IRQ_WORK_INIT_HARD(write_access);

static bool runs_a_guest(void)
{
#ifdef CONFIG_PREEMPT_NOTIFIERS
	return !hlist_empty(&current->preempt_notifiers);
#else
	return false;
#endif
}

void pmuctl_arch_allow_reads(bool allowed)
{
	__this_cpu_write(user_access, allowed ? ARMV8_PMU_USERENR_ER | ARMV8_PMU_USERENR_CR : 0);
	/* The return to user mode is the barrier. */
	write_access(NULL);
	/* Later in this switch, KVM puts back the value that it found. */
	if (!allowed && unlikely(runs_a_guest()))
		irq_work_queue(this_cpu_ptr(&rewrite));
}

u32 pmuctl_arch_user_counter(unsigned int counter)
{
	return counter;
}

struct pmuctl_grant *pmuctl_arch_grant(void)
{
	return NULL;
}

void pmuctl_arch_revoke(struct pmuctl_grant *grant)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		irq_work_sync(per_cpu_ptr(&rewrite, cpu));
}

void pmuctl_arch_disinherit(struct task_struct *child)
{
}
