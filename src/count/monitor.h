/* SPDX-License-Identifier: GPL-2.0-only */
/* A monitor is one open /dev/pmuctl. docs/architecture.md has the lock order. */
#ifndef PMUCTL_MONITOR_H
#define PMUCTL_MONITOR_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "abi/quota.h"
#include "count/part.h"
#include "sample/format.h"
#include "task/member.h"

struct pmuctl_monitor {
	/* Constant once it is configured */
	struct pmuctl_site **sites;	/* the first part's, which own the rings */
	struct pmuctl_opener opener;
	struct pmuctl_request request;
	struct list_head plans;
	struct pmuctl_format format;
	bool sideband;
	bool wants_maps;
	bool wakes_on_map;
	bool wants_read_only_maps;
	unsigned long hooks;
	u64 interval_ns;		/* or 0 */

	/* Written under the lock, and read without it */
	struct pmuctl_direct *direct;	/* or NULL; constant from the first member on */
	u64 interval_origin;		/* constant from the first START on */
	u32 nr_resets;
	bool configured;
	bool closing;
	struct cpumask *started;

	/* Written by hooks and by hotplug */
	struct cpumask *visited;	/* CPUs where a site has been present */
	bool incomplete;
	bool lacks_domain;
	bool has_dark_domain;		/* one with no CPU online, which gives no readings */
	struct pmuctl_members members;
	struct pmuctl_bill bill;

	struct mutex lock;		/* serializes ioctls */
	struct cpumask *to_call;	/* scratch space, under the lock */
	struct cpumask *selected;	/* likewise */
	struct cpumask *changed;	/* likewise */
	struct pmuctl_value batch[8];	/* likewise */
	wait_queue_head_t readers;
	struct irq_work wake;
	struct list_head hotplug_node;
	struct list_head sideband_node;
	struct list_head modules_node;
	struct rcu_work destroy;
	size_t closed_bytes;		/* that wait for that */
	unsigned long masks[];		/* the bits of all its sets of CPUs */
};

#define PMUCTL_NR_MASKS	6

static inline unsigned long pmuctl_visited_in(const struct pmuctl_monitor *monitor,
					      const struct cpumask *cpus, unsigned int word)
{
	return cpumask_bits(cpus)[word] & READ_ONCE(cpumask_bits(monitor->visited)[word]);
}

static inline bool pmuctl_take_cpu(unsigned long *bits, unsigned int word, unsigned int *cpu)
{
	if (!*bits)
		return false;
	*cpu = word * BITS_PER_LONG + __ffs(*bits);
	*bits &= *bits - 1;
	return true;
}

#define pmuctl_for_each_cpu_in(cpu, set, word) \
	for (unsigned long bits = (set); pmuctl_take_cpu(&bits, word, &(cpu));)

/* Those of the CPUs that it has visited. for_each_cpu_and() would make a call for each. */
#define pmuctl_for_each_visited(cpu, monitor, cpus) \
	for (unsigned int word = 0; word * BITS_PER_LONG < nr_cpu_ids; word++) \
		pmuctl_for_each_cpu_in(cpu, pmuctl_visited_in(monitor, cpus, word), word)

extern struct workqueue_struct *pmuctl_workqueue;

static inline bool pmuctl_monitor_is_configured(const struct pmuctl_monitor *monitor)
{
	/* Pairs with the release in pmuctl_monitor_configure(). */
	return smp_load_acquire(&monitor->configured);
}

/* Safe in an NMI and under the runqueue's lock. */
static inline void pmuctl_monitor_wake(struct pmuctl_monitor *monitor)
{
	irq_work_queue(&monitor->wake);
}

static inline void pmuctl_monitor_mark_incomplete(struct pmuctl_monitor *monitor)
{
	WRITE_ONCE(monitor->incomplete, true);
}

struct pmuctl_monitor *pmuctl_monitor_open(const struct file *file);
int pmuctl_monitor_configure(struct pmuctl_monitor *monitor,
			     struct pmuctl_config *config);
void pmuctl_monitor_close(struct pmuctl_monitor *monitor);

int pmuctl_monitors_init(void);
void pmuctl_monitors_exit(void);

#endif
