// SPDX-License-Identifier: GPL-2.0-only
/* One register opens the counters to user mode, so the grant follows the thread. */
#include <linux/cpu.h>
#include <linux/irq_work.h>

#include "arch/arm64/direct.h"
#include "arch/direct.h"
#include "compat/arm64.h"

static DEFINE_PER_CPU(u32, user_access);
static DEFINE_PER_CPU(struct irq_work, rewrite);
/* The reader had a guest loaded when it lost the right, so KVM may put that back. */
static DEFINE_PER_CPU(bool, may_reopen);

static void write_access(struct irq_work *unused)
{
	write_pmuserenr(__this_cpu_read(user_access));
}

/* The loader does not relocate a pointer in a module's per-CPU data. */
void pmuctl_user_access_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(rewrite, cpu) = IRQ_WORK_INIT_HARD(write_access);
}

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
	if (likely(!runs_a_guest()))
		return;
	/* If this is a switch, KVM is about to put back the value that it found. */
	irq_work_queue(this_cpu_ptr(&rewrite));
	if (!allowed)
		__this_cpu_write(may_reopen, true);
}

u32 pmuctl_arch_user_counter(unsigned int counter)
{
	return counter;
}

struct pmuctl_grant *pmuctl_arch_grant(void)
{
	return NULL;
}

/* A worker has put the guest off the CPU, and KVM has had its say. */
static int write_after_guest(void *unused)
{
	guard(irqsave)();
	__this_cpu_write(may_reopen, false);
	write_access(NULL);
	return 0;
}

void pmuctl_arch_revoke(struct pmuctl_grant *grant)
{
	unsigned int cpu;

	cpus_read_lock();
	for_each_online_cpu(cpu) {
		if (READ_ONCE(per_cpu(may_reopen, cpu)))
			smp_call_on_cpu(cpu, write_after_guest, NULL, false);
	}
	cpus_read_unlock();

	for_each_possible_cpu(cpu)
		irq_work_sync(per_cpu_ptr(&rewrite, cpu));
}

void pmuctl_arch_disinherit(struct task_struct *child)
{
}
