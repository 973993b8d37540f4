// SPDX-License-Identifier: GPL-2.0-only
/* Our probes in the kernel. Each is in place only while a monitor needs it. */
#include <linux/binfmts.h>
#include <linux/kprobes.h>
#include <linux/tracepoint.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "abi/refusal.h"
#include "compat/task.h"
#include "pmu/software.h"
#include "sample/sideband.h"
#include "task/cgroup.h"
#include "task/follow.h"
#include "task/hooks.h"
#include "task/recheck.h"

static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct pmuctl_tally *tally = this_cpu_ptr(&pmuctl_tally);

	pmuctl_tally_begin_switch(tally, prev, next);
	pmuctl_tally_end_switch(tally, pmuctl_follow_switch(next));
}

static void on_migrate(void *unused, struct task_struct *task, int destination)
{
	if (task_cpu(task) == destination)
		return;
	pmuctl_tally_migration(destination);
	pmuctl_cgroup_task_migrates(task, destination);
}

#ifdef CONFIG_CGROUPS
static void on_cgroup(void *unused, struct cgroup *destination, const char *path,
		      struct task_struct *task, bool whole_process)
{
	if (destination->root == &cgrp_dfl_root)
		pmuctl_cgroup_task_moved(task, whole_process);
}
#endif

/* Unlike sched_process_fork, task_newtask sees io_uring's workers. */
static void on_fork(void *unused, struct task_struct *child, PMUCTL_CLONE_FLAGS_TYPE clone_flags)
{
	pmuctl_follow_fork(child, clone_flags & CLONE_THREAD);
	pmuctl_sideband_fork(child);
}

/* The rename in an exec comes before the program is mapped. */
static void on_rename(void *unused, struct task_struct *task, const char *name)
{
	if (task == current && task->in_execve)
		pmuctl_follow_exec_begin(name);
	else
		pmuctl_sideband_rename(task, name, false);
	pmuctl_follow_rename(task, name);
}

static void on_exec(void *unused, struct task_struct *task, pid_t old_pid,
		    struct linux_binprm *program)
{
	pmuctl_follow_exec_end();
}

static void on_exit(void *unused, PMUCTL_EXIT_PARAMETERS)
{
	pmuctl_sideband_exit_task(task);
	pmuctl_follow_exit();
}

/* Mappings have no tracepoint, but perf is told of each. */
static int on_map(struct kprobe *probe, struct pt_regs *regs)
{
	pmuctl_sideband_map((struct vm_area_struct *)regs_get_kernel_argument(regs, 0));
	return 0;
}

struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
	unsigned int nr_users;
};

static struct hook hooks[PMUCTL_NR_HOOKS] = {
	[PMUCTL_HOOK_SWITCH]	= { "sched_switch", on_switch },
	[PMUCTL_HOOK_MIGRATE]	= { "sched_migrate_task", on_migrate },
	[PMUCTL_HOOK_FORK]	= { "task_newtask", on_fork },
	[PMUCTL_HOOK_RENAME]	= { "task_rename", on_rename },
	[PMUCTL_HOOK_EXEC]	= { "sched_process_exec", on_exec },
	[PMUCTL_HOOK_EXIT]	= { "sched_process_exit", on_exit },
#ifdef CONFIG_CGROUPS
	[PMUCTL_HOOK_CGROUP]	= { "cgroup_attach_task", on_cgroup },
#endif
};

static unsigned long missing_hooks __ro_after_init;
static struct kprobe map_probe;
static DEFINE_MUTEX(hooks_lock);

/* Registration takes a void *, so a changed prototype must fail the build here. */
static void check_prototypes(void)
{
	check_trace_callback_type_sched_switch(on_switch);
	check_trace_callback_type_sched_migrate_task(on_migrate);
	check_trace_callback_type_task_newtask(on_fork);
	check_trace_callback_type_task_rename(on_rename);
	check_trace_callback_type_sched_process_exec(on_exec);
	check_trace_callback_type_sched_process_exit(on_exit);
#ifdef CONFIG_CGROUPS
	check_trace_callback_type_cgroup_attach_task(on_cgroup);
#endif
}

static int place_hook(enum pmuctl_hook id)
{
	if (!pmuctl_hooks_exist(BIT(id)))
		return -ENOENT;
	if (id == PMUCTL_HOOK_MAP) {
		map_probe = (struct kprobe){
			.symbol_name = "perf_event_mmap",
			.pre_handler = on_map,
		};
		return register_kprobe(&map_probe);
	}
	return tracepoint_probe_register(hooks[id].tracepoint, hooks[id].probe, NULL);
}

static void remove_hook(enum pmuctl_hook id)
{
	if (id == PMUCTL_HOOK_MAP)
		unregister_kprobe(&map_probe);
	else
		tracepoint_probe_unregister(hooks[id].tracepoint, hooks[id].probe, NULL);
}

static void put_locked(unsigned long set)
{
	unsigned int id;

	for_each_set_bit(id, &set, PMUCTL_NR_HOOKS) {
		if (!--hooks[id].nr_users)
			remove_hook(id);
	}
}

int pmuctl_hooks_get(unsigned long set, struct pmuctl_refusal *refusal)
{
	unsigned int id;

	guard(mutex)(&hooks_lock);
	for_each_set_bit(id, &set, PMUCTL_NR_HOOKS) {
		int err = hooks[id].nr_users ? 0 : place_hook(id);

		if (err) {
			put_locked(set & (BIT(id) - 1));
			return pmuctl_refuse(refusal, err == -ENOMEM ? PMUCTL_REASON_NO_MEMORY :
								       PMUCTL_REASON_NO_HOOK);
		}
		hooks[id].nr_users++;
	}
	return 0;
}

void pmuctl_hooks_put(unsigned long set)
{
	guard(mutex)(&hooks_lock);
	put_locked(set);
}

bool pmuctl_hooks_exist(unsigned long set)
{
	return !(set & missing_hooks);
}

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct hook *wanted = data;

	if (!strcmp(wanted->name, tracepoint->name))
		wanted->tracepoint = tracepoint;
}

struct tracepoint *pmuctl_hooks_find_tracepoint(const char *name)
{
	struct hook wanted = { name };

	for_each_kernel_tracepoint(match_tracepoint, &wanted);
	return wanted.tracepoint;
}

int pmuctl_hooks_init(void)
{
	check_prototypes();
	pmuctl_recheck_init();
	pmuctl_cgroup_init();
	for (unsigned int id = 0; id < PMUCTL_NR_HOOKS; id++) {
		if (hooks[id].name)
			hooks[id].tracepoint = pmuctl_hooks_find_tracepoint(hooks[id].name);
		if (id == PMUCTL_HOOK_MAP ? !IS_ENABLED(CONFIG_KPROBES) : !hooks[id].tracepoint)
			missing_hooks |= BIT(id);
	}
	return 0;
}

void pmuctl_hooks_exit(void)
{
	tracepoint_synchronize_unregister();
	pmuctl_cgroup_exit();
	pmuctl_recheck_exit();
}
