// SPDX-License-Identifier: GPL-2.0-only
/*
 * While rdpmc is open to all, perf zeroes the counters that it has used, at a
 * CPU's next change of address space. That could come after we have started them,
 * so we bring one about first.
 */
#include <linux/kthread.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/smp.h>

#include "arch/x86/wipe.h"

/* Of two address spaces, at least one is not the CPU's present one. */
static int visit_both(void *data)
{
	struct mm_struct **spaces = data;

	for (int i = 0; i < 2; i++) {
		if (spaces[i]) {
			kthread_use_mm(spaces[i]);
			kthread_unuse_mm(spaces[i]);
		}
	}
	return 0;
}

void pmuctl_x86_wipe_early(unsigned int cpu)
{
	struct mm_struct *spaces[2] = { current->mm };

	scoped_guard(rcu)
		spaces[1] = get_task_mm(READ_ONCE(init_pid_ns.child_reaper));
	smp_call_on_cpu(cpu, visit_both, spaces, false);
	if (spaces[1])
		mmput(spaces[1]);
}
