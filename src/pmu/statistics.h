/* SPDX-License-Identifier: GPL-2.0-only */
/* What the core has done on each CPU, for debugfs. An NMI may cost a count. */
#ifndef PMUCTL_STATISTICS_H
#define PMUCTL_STATISTICS_H

#include <linux/percpu.h>
#include <linux/sched.h>

struct pmuctl_cpu_statistics {
	u64 ipis;
	u64 strays;
};

struct pmuctl_pmu_statistics {
	u64 calls;
	u64 reschedules;
	u64 rotations;
	u64 overflows;
};

DECLARE_PER_CPU(struct pmuctl_cpu_statistics, pmuctl_cpu_statistics);

/* Both of these run with interrupts off. */
#define pmuctl_pmu_count(pmu, what) __this_cpu_inc((pmu)->core.banks->statistics.what)

/* For a function that another CPU may have sent. The sender calls its own share directly. */
static inline void pmuctl_count_ipi(void)
{
	if (in_hardirq() || is_idle_task(current))
		__this_cpu_inc(pmuctl_cpu_statistics.ipis);
}

int pmuctl_statistics_init(void);
void pmuctl_statistics_exit(void);

#endif
