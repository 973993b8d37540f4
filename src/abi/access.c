// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ptrace check is not exported. At an attach the kernel runs it for us, with
 * its security hook. Later we see to it that what it went by has not changed.
 */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/user_namespace.h>

#include "abi/access.h"
#include "compat/task.h"

static bool is_privileged(const struct pmuctl_opener *opener)
{
	return opener->rights & PMUCTL_RIGHT_ANY_TASK;
}

/* Whether it has CAP_SYS_PTRACE there, as in any namespace that it has made. */
static bool rules(const struct pmuctl_opener *opener, const struct user_namespace *ns)
{
	const struct cred *ours = opener->cred;

	for (; ns; ns = ns->parent) {
		if (ns == ours->user_ns)
			return opener->traces_all;
		if (ns->parent == ours->user_ns && uid_eq(ns->owner, ours->euid))
			return true;
	}
	return false;
}

static bool has_only_our_ids(const struct cred *theirs, const struct cred *ours)
{
	return uid_eq(theirs->uid, ours->fsuid) && gid_eq(theirs->gid, ours->fsgid) &&
	       uid_eq(theirs->euid, ours->fsuid) && gid_eq(theirs->egid, ours->fsgid) &&
	       uid_eq(theirs->suid, ours->fsuid) && gid_eq(theirs->sgid, ours->fsgid);
}

static bool outranks(const struct pmuctl_opener *opener, const struct cred *theirs)
{
	const struct cred *ours = opener->cred;

	return (theirs->user_ns == ours->user_ns && has_only_our_ids(theirs, ours) &&
		cap_issubset(theirs->cap_permitted, ours->cap_effective)) ||
	       rules(opener, theirs->user_ns);
}

/* Under RCU, or with preemption off. */
static bool may_look_into(const struct pmuctl_opener *opener, const struct task_struct *task,
			  struct mm_struct *mm)
{
	const struct user_namespace *ns = pmuctl_guarding_ns(task, mm);

	return !ns || rules(opener, ns);
}

/* SELinux and Smack have these. It is 0 with the others. */
static u32 label_of(const struct cred *cred)
{
	u32 label;

	security_cred_getsecid(cred, &label);
	return label;
}

bool pmuctl_access_condition_holds(const struct pmuctl_opener *opener,
				   const struct pmuctl_permit *permit, struct task_struct *task)
{
	const struct cred *cred = rcu_dereference_raw(task->real_cred);

	return outranks(opener, cred) && may_look_into(opener, task, READ_ONCE(task->mm)) &&
	       label_of(cred) == permit->label;
}

/* Opening /proc/PID/auxv runs the check, and leaves in private_data the mm that passed. */
static bool is_proof(const struct file *file, const struct cred *cred,
		     const struct mm_struct *mm)
{
	return file_inode(file)->i_sb->s_magic == PROC_SUPER_MAGIC &&
	       !strcmp(file->f_path.dentry->d_name.name, "auxv") &&
	       file->f_cred == cred && file->private_data == mm;
}

static bool has_proof(const struct pmuctl_opener *opener, const struct mm_struct *mm,
		      const struct pmuctl_task *request)
{
	struct file *file = request->flags & PMUCTL_TASK_PROOF ? fget(request->proof_fd) : NULL;
	bool is_valid;

	if (!file)
		return false;
	is_valid = is_proof(file, opener->cred, mm);
	fput(file);
	return is_valid;
}

static enum pmuctl_standing judge(const struct pmuctl_opener *opener, struct task_struct *task,
				  const struct cred *cred, const struct pmuctl_task *request)
{
	bool is_callers = same_thread_group(task, current), is_allowed;
	struct mm_struct *mm;

	if (is_privileged(opener))
		return PMUCTL_TRUSTED;
	/* A program has no secrets from itself. The descriptor may have been passed on, though. */
	if (is_callers && task_tgid(current) == opener->process &&
	    current->self_exec_id == opener->exec_id)
		return PMUCTL_TRUSTED;

	mm = get_task_mm(is_callers ? current : task);
	if (!mm)
		return PMUCTL_BARRED;
	is_allowed = (is_callers || has_proof(opener, mm, request)) && outranks(opener, cred);
	scoped_guard(rcu)
		is_allowed &= may_look_into(opener, is_callers ? current : task, mm);
	mmput(mm);
	return is_allowed ? PMUCTL_ON_CONDITION : PMUCTL_BARRED;
}

struct pmuctl_permit pmuctl_access_ask(const struct pmuctl_opener *opener,
				       struct task_struct *task,
				       const struct pmuctl_task *request)
{
	const struct cred *cred = get_task_cred(task);
	struct pmuctl_permit permit = { label_of(cred), judge(opener, task, cred, request) };

	put_cred(cred);
	return permit;
}

void pmuctl_access_note_exec(const struct pmuctl_opener *opener, struct pmuctl_permit *permit)
{
	if (!is_privileged(opener) && READ_ONCE(permit->standing) == PMUCTL_TRUSTED)
		WRITE_ONCE(permit->standing, PMUCTL_ON_CONDITION);
}

pid_t pmuctl_access_show_pid(const struct pmuctl_opener *opener, pid_t pid)
{
	struct task_struct *task;

	guard(rcu)();
	task = pid_task(find_vpid(pid), PIDTYPE_PID);
	if (!task || !(is_privileged(opener) || outranks(opener, __task_cred(task))))
		return 0;
	return task_tgid_nr_ns(task, opener->pid_ns);
}
