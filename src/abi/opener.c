// SPDX-License-Identifier: GPL-2.0-only
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/memcontrol.h>
#include <linux/moduleparam.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/time_namespace.h>

#include "abi/opener.h"
#include "bounds.h"

static bool direct_reads;
module_param(direct_reads, bool, 0644);
MODULE_PARM_DESC(direct_reads, "Let all who can open the device read counters directly");

static unsigned int user_monitors = PMUCTL_USER_MONITORS;
module_param(user_monitors, uint, 0644);
MODULE_PARM_DESC(user_monitors, "The most monitors that a user may have configured");

static unsigned int user_memory_mib;
module_param(user_memory_mib, uint, 0644);
MODULE_PARM_DESC(user_memory_mib, "The most that they may take beside rings; 0 is 1/16 of memory");

/* Not audited: to open the device is not yet to ask for anything. */
static bool opener_has(int capability)
{
	return ns_capable_noaudit(&init_user_ns, capability);
}

static s64 clock_offset(void)
{
	struct timespec64 offset = {};

	timens_add_monotonic(&offset);
	return timespec64_to_ns(&offset);
}

static void set_rights(struct pmuctl_opener *opener)
{
	if (opener_has(CAP_PERFMON) || opener_has(CAP_SYS_ADMIN))
		opener->rights = PMUCTL_RIGHT_KERNEL | PMUCTL_RIGHT_CPUS |
				 PMUCTL_RIGHT_ANY_TASK | PMUCTL_RIGHT_DIRECT;
	if (READ_ONCE(direct_reads))
		opener->rights |= PMUCTL_RIGHT_DIRECT;
	opener->traces_all = ns_capable_noaudit(current_user_ns(), CAP_SYS_PTRACE);
}

static void set_limits(struct pmuctl_opener *opener)
{
	size_t memory = totalram_pages() << PAGE_SHIFT;
	size_t locked_pages = PMUCTL_FREE_RING_PAGES * num_present_cpus() +
			      (rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT);

	opener->max_ring_pages = opener_has(CAP_IPC_LOCK) ? SIZE_MAX : locked_pages;
	if (opener_has(CAP_SYS_RESOURCE)) {
		opener->max_monitors = U32_MAX;
		opener->max_memory = memory / PMUCTL_ROOT_MEMORY_SHARE;
		return;
	}
	opener->max_monitors = READ_ONCE(user_monitors);
	opener->max_memory = size_mul(READ_ONCE(user_memory_mib), SZ_1M) ?:
			     memory / PMUCTL_USER_MEMORY_SHARE;
}

void pmuctl_opener_get(struct pmuctl_opener *opener, const struct file *file)
{
	opener->cred = get_cred(file->f_cred);
	opener->process = get_task_pid(current, PIDTYPE_TGID);
	opener->exec_id = current->self_exec_id;
	opener->pid_ns = get_pid_ns(task_active_pid_ns(current));
	opener->clock_offset = clock_offset();
	opener->memcg = get_mem_cgroup_from_mm(current->mm);
	set_rights(opener);
	set_limits(opener);
}

void pmuctl_opener_put(struct pmuctl_opener *opener)
{
	mem_cgroup_put(opener->memcg);
	put_pid_ns(opener->pid_ns);
	put_pid(opener->process);
	put_cred(opener->cred);
}
