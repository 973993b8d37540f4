// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parts are hashed by their cgroup. A switch to another cgroup looks up that one
 * and its ancestors, and so costs the same however many are being counted.
 */
#include <linux/hashtable.h>
#include <linux/sched/signal.h>

#include "count/monitor.h"
#include "task/cgroup.h"
#include "task/follow.h"

DEFINE_PER_CPU(struct pmuctl_cgroup_cpu, pmuctl_cgroup_cpu);
unsigned int pmuctl_nr_cgroup_monitors __read_mostly;

static DEFINE_HASHTABLE(parts, 12);
static DEFINE_MUTEX(parts_lock);

/* Under RCU, or with preemption off. */
static __always_inline void visit_sites(struct task_struct *task, unsigned int cpu,
					void (*act)(struct pmuctl_site *site))
{
	struct pmuctl_part *part;
	struct cgroup *cgroup;

	for (cgroup = task_dfl_cgroup(task); cgroup; cgroup = cgroup_parent(cgroup)) {
		hash_for_each_possible_rcu_notrace(parts, part, hashed, (unsigned long)cgroup) {
			if (part->cgroup == cgroup && part->sites[cpu])
				act(part->sites[cpu]);
		}
	}
}

static void want(struct pmuctl_site *site)
{
	pmuctl_roster_want(this_cpu_ptr(&pmuctl_cgroup_cpu.roster), site);
}

void pmuctl_cgroup_hand_over(struct task_struct *next)
{
	struct pmuctl_cgroup_cpu *here = this_cpu_ptr(&pmuctl_cgroup_cpu);

	here->id = cgroup_id(task_dfl_cgroup(next));
	pmuctl_roster_begin(&here->roster);
	/* The idle task is in the root cgroup, whose sites must not stay on a dead CPU. */
	if (!here->roster.offline)
		visit_sites(next, smp_processor_id(), want);
	pmuctl_roster_apply(&here->roster);
}

static void count_migration(struct pmuctl_site *site)
{
	if (cpumask_test_cpu(site->cpu, site->monitor->started))
		atomic64_inc(&site->migrations);
}

void pmuctl_cgroup_task_migrates(struct task_struct *task, unsigned int destination)
{
	guard(rcu)();
	if (READ_ONCE(pmuctl_nr_cgroup_monitors))
		visit_sites(task, destination, count_migration);
}

static void follow_here(void *unused)
{
	pmuctl_count_ipi();
	pmuctl_follow_anew();
}

/* Moves come one at a time. A call that is still pending will see this one too. */
static void tell(unsigned int cpu)
{
	smp_call_function_single_async(cpu, &per_cpu(pmuctl_cgroup_cpu, cpu).call);
}

static void tell_its_cpu(struct task_struct *task)
{
	if (READ_ONCE(task->on_rq))
		tell(task_cpu(task));
}

void pmuctl_cgroup_task_moved(struct task_struct *task, bool whole_process)
{
	struct task_struct *thread;
	unsigned int cpu;

	/*
	 * Pairs with the barrier in __schedule(): a task's next switch sees its
	 * new cgroup, or we see it on its CPU.
	 */
	smp_mb();
	guard(rcu)();
	if (!whole_process) {
		tell_its_cpu(task);
	} else if (get_nr_threads(task) <= num_online_cpus()) {
		for_each_thread(task, thread)
			tell_its_cpu(thread);
	} else {
		/* Interrupts may be off, so the time must not grow with the threads. */
		for_each_online_cpu(cpu)
			tell(cpu);
	}
}

void pmuctl_cgroup_add(struct pmuctl_request *request)
{
	struct pmuctl_part *part;

	if (!request->has_cgroups)
		return;
	guard(mutex)(&parts_lock);
	pmuctl_for_each_part(part, request) {
		if (part->cgroup)
			hash_add_rcu(parts, &part->hashed, (unsigned long)part->cgroup);
	}
	WRITE_ONCE(pmuctl_nr_cgroup_monitors, pmuctl_nr_cgroup_monitors + 1);
}

void pmuctl_cgroup_remove(struct pmuctl_request *request)
{
	struct pmuctl_part *part;

	if (!request->has_cgroups)
		return;
	guard(mutex)(&parts_lock);
	pmuctl_for_each_part(part, request)
		hash_del_rcu(&part->hashed);
	WRITE_ONCE(pmuctl_nr_cgroup_monitors, pmuctl_nr_cgroup_monitors - 1);
}

void pmuctl_cgroup_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		INIT_CSD(&per_cpu(pmuctl_cgroup_cpu, cpu).call, follow_here, NULL);
}

/* The hooks are gone. Calls of theirs may be pending, and then still be running. */
void pmuctl_cgroup_exit(void)
{
	kick_all_cpus_sync();
	synchronize_rcu();
}
