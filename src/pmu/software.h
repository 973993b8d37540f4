/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_SOFTWARE_H
#define PMUCTL_SOFTWARE_H

#include <linux/percpu.h>
#include <linux/sched.h>

#include <pmuctl/driver.h>

/* The software PMU's "registers" on one CPU, which the hooks keep. */
struct pmuctl_tally {
	u64 switches;
	u64 fault_offset;		/* plus the running task's faults */
	struct task_struct *incoming;	/* only during a switch */
	u64 arrivals;			/* of followed tasks from other CPUs */
	atomic64_t migrations;		/* of any task to this CPU */
};

DECLARE_PER_CPU(struct pmuctl_tally, pmuctl_tally);
extern struct pmuctl_pmu pmuctl_software_pmu;

static inline u64 pmuctl_task_faults(const struct task_struct *task)
{
	return task->min_flt + task->maj_flt;
}

/* Before the counters change hands, so the switch counts for who leaves. */
static inline void pmuctl_tally_begin_switch(struct pmuctl_tally *tally, struct task_struct *prev,
					     struct task_struct *next)
{
	tally->switches++;
	tally->fault_offset += pmuctl_task_faults(prev) - pmuctl_task_faults(next);
	tally->incoming = next;
}

/* After, so a migration counts for who arrives. */
static inline void pmuctl_tally_end_switch(struct pmuctl_tally *tally, bool migrated)
{
	if (unlikely(migrated))
		tally->arrivals++;
	tally->incoming = NULL;
}

static inline void pmuctl_tally_migration(unsigned int destination)
{
	atomic64_inc(&per_cpu(pmuctl_tally, destination).migrations);
}

/* The hooks that a software event needs. */
unsigned long pmuctl_software_hooks(const struct pmuctl_encoding *encoding);

int pmuctl_software_init(void);
void pmuctl_software_exit(void);

#endif
