// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf zeroes the counters that it has used when a CPU next loads an address
 * space that may use rdpmc. That could come after we have started them, so we
 * bring it about first.
 */
#include <linux/kthread.h>
#include <linux/mmu_context.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/smp.h>

#include "arch/x86/wipe.h"
#include "compat/x86.h"

/* Since it was last claimed. */
static DEFINE_PER_CPU(bool, is_wiped);

/* A worker has only borrowed the space that its CPU has loaded. */
static int unload(void *unused)
{
	guard(preempt)();
	leave_mm();
	return 0;
}

void pmuctl_x86_unload(struct mm_struct *mm)
{
	unsigned int cpu;

	/* A CPU joins the mask before it looks at what the caller has changed. */
	smp_mb();
	for_each_cpu_and(cpu, mm_cpumask(mm), cpu_online_mask)
		smp_call_on_cpu(cpu, unload, NULL, false);
}

static int load_anew(void *mm)
{
	unload(NULL);
	kthread_use_mm(mm);
	kthread_unuse_mm(mm);
	this_cpu_write(is_wiped, true);
	return unload(NULL);
}

static void look_for_realtime(void *found)
{
	*(bool *)found = current->mm && current->prio < MAX_RT_PRIO;
}

/* A real-time task may never yield to a worker. It is better to risk a count that is spoiled. */
static void wipe(unsigned int cpu, struct mm_struct *mm)
{
	bool is_realtime = false;

	scoped_guard(preempt) {
		if (cpu != smp_processor_id())
			smp_call_function_single(cpu, look_for_realtime, &is_realtime, true);
	}
	if (!is_realtime)
		smp_call_on_cpu(cpu, load_anew, mm, false);
}

/* Its only user is in here, and so can neither use the right nor pass it on. */
static void wipe_with_own_space(unsigned int cpu)
{
	atomic_inc(&current->mm->context.perf_rdpmc_allowed);
	wipe(cpu, current->mm);
	atomic_dec(&current->mm->context.perf_rdpmc_allowed);
	pmuctl_x86_unload(current->mm);
}

/* The caller may be a kernel thread. */
static void wipe_with_any_space(unsigned int cpu)
{
	struct mm_struct *mm;

	scoped_guard(rcu)
		mm = get_task_mm(READ_ONCE(init_pid_ns.child_reaper));
	if (!mm)
		return;
	wipe(cpu, mm);
	mmput(mm);
}

void pmuctl_x86_wipe_early(unsigned int cpu, bool rdpmc_is_open)
{
	struct mm_struct *mm = current->mm;

	per_cpu(is_wiped, cpu) = false;
	if (mm && atomic_read(&mm->context.perf_rdpmc_allowed))
		wipe(cpu, mm);
	else if (mm && atomic_read(&mm->mm_users) == 1)
		wipe_with_own_space(cpu);
	else if (rdpmc_is_open)
		wipe_with_any_space(cpu);
}

void pmuctl_x86_wipe_rest(void)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (!per_cpu(is_wiped, cpu))
			wipe(cpu, current->mm);
	}
}
