// SPDX-License-Identifier: GPL-2.0-only
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/memcontrol.h>
#include <linux/moduleparam.h>
#include <linux/pid_namespace.h>
#include <linux/sched/coredump.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/time_namespace.h>

#include "abi/access.h"

static bool direct_reads;
module_param(direct_reads, bool, 0644);
MODULE_PARM_DESC(direct_reads, "Let all who can open the device read counters directly");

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

void pmuctl_opener_get(struct pmuctl_opener *opener, const struct file *file)
{
	opener->cred = get_cred(file->f_cred);
	opener->pid_ns = get_pid_ns(task_active_pid_ns(current));
	opener->clock_offset = clock_offset();
	opener->memcg = get_mem_cgroup_from_mm(current->mm);
	opener->memlock_pages = opener_has(CAP_IPC_LOCK) ?
		ULONG_MAX : rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;
	if (opener_has(CAP_PERFMON) || opener_has(CAP_SYS_ADMIN))
		opener->rights = PMUCTL_RIGHT_KERNEL | PMUCTL_RIGHT_CPUS |
				 PMUCTL_RIGHT_ANY_TASK | PMUCTL_RIGHT_DIRECT;
	if (READ_ONCE(direct_reads))
		opener->rights |= PMUCTL_RIGHT_DIRECT;
}

void pmuctl_opener_put(struct pmuctl_opener *opener)
{
	mem_cgroup_put(opener->memcg);
	put_pid_ns(opener->pid_ns);
	put_cred(opener->cred);
}

static bool is_dumpable(struct mm_struct *mm)
{
	return get_dumpable(mm) == SUID_DUMP_USER;
}

/*
 * The ptrace check is not exported, but opening /proc/PID/auxv runs it, with
 * its LSM hook, and leaves the address space that passed in private_data.
 */
static bool is_proof(const struct file *file, const struct cred *cred,
		     const struct mm_struct *mm)
{
	return file_inode(file)->i_sb->s_magic == PROC_SUPER_MAGIC &&
	       !strcmp(file->f_path.dentry->d_name.name, "auxv") &&
	       file->f_cred == cred && file->private_data == mm;
}

bool pmuctl_access_may_attach(const struct pmuctl_opener *opener,
			      struct task_struct *task,
			      const struct pmuctl_task *request)
{
	bool allowed = false;
	struct mm_struct *mm;
	struct file *file;

	lockdep_assert_held(&task->signal->exec_update_lock);

	if (opener->rights & PMUCTL_RIGHT_ANY_TASK ||
	    same_thread_group(task, current))
		return true;
	if (!(request->flags & PMUCTL_TASK_PROOF))
		return false;

	file = fget(request->proof_fd);
	if (!file)
		return false;
	mm = get_task_mm(task);
	if (mm) {
		allowed = is_proof(file, opener->cred, mm) && is_dumpable(mm);
		mmput(mm);
	}
	fput(file);
	return allowed;
}

/* For the current task in exec, which stops being dumpable if it gains rights. */
bool pmuctl_access_survives_exec(const struct pmuctl_opener *opener)
{
	return opener->rights & PMUCTL_RIGHT_ANY_TASK || is_dumpable(current->mm);
}
