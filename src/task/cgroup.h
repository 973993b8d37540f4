/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the sites of cgroups in step with the task that runs. */
#ifndef PMUCTL_CGROUP_H
#define PMUCTL_CGROUP_H

#include <linux/cgroup.h>

#include "count/part.h"
#include "task/roster.h"

#ifdef CONFIG_CGROUPS

struct pmuctl_cgroup_cpu {
	u64 id;				/* of the cgroup that the roster is for, or 0 */
	struct pmuctl_roster roster;
	call_single_data_t call;
};

DECLARE_PER_CPU(struct pmuctl_cgroup_cpu, pmuctl_cgroup_cpu);
extern unsigned int pmuctl_nr_cgroup_monitors;

/* NULL if it is no directory of cgroup v2. */
static inline struct cgroup *pmuctl_cgroup_get(int fd)
{
	struct cgroup *cgroup = cgroup_get_from_fd(fd);

	return IS_ERR(cgroup) ? NULL : cgroup;
}

static inline void pmuctl_cgroup_put(struct cgroup *cgroup)
{
	cgroup_put(cgroup);
}

/* The next three run with interrupts off. */
static inline bool pmuctl_cgroup_differs(struct task_struct *task)
{
	return READ_ONCE(pmuctl_nr_cgroup_monitors) &&
	       cgroup_id(task_dfl_cgroup(task)) != __this_cpu_read(pmuctl_cgroup_cpu.id);
}

static inline void pmuctl_cgroup_forget(void)
{
	__this_cpu_write(pmuctl_cgroup_cpu.id, 0);
}

/* In a section. */
void pmuctl_cgroup_hand_over(struct task_struct *next);

/* It takes effect at the next hand-over. */
static inline void pmuctl_cgroup_set_offline(bool offline)
{
	this_cpu_write(pmuctl_cgroup_cpu.roster.offline, offline);
}

/* For hooks. */
void pmuctl_cgroup_task_moved(struct task_struct *task, bool whole_process);
void pmuctl_cgroup_task_migrates(struct task_struct *task, unsigned int destination);

/* A request that is removed is seen for a grace period more. */
void pmuctl_cgroup_add(struct pmuctl_request *request);
void pmuctl_cgroup_remove(struct pmuctl_request *request);

void pmuctl_cgroup_init(void);
void pmuctl_cgroup_exit(void);

#else

static inline struct cgroup *pmuctl_cgroup_get(int fd) { return NULL; }
static inline void pmuctl_cgroup_put(struct cgroup *cgroup) {}
static inline bool pmuctl_cgroup_differs(struct task_struct *task) { return false; }
static inline void pmuctl_cgroup_forget(void) {}
static inline void pmuctl_cgroup_hand_over(struct task_struct *next) {}
static inline void pmuctl_cgroup_set_offline(bool offline) {}
static inline void pmuctl_cgroup_task_migrates(struct task_struct *task, unsigned int cpu) {}
static inline void pmuctl_cgroup_add(struct pmuctl_request *request) {}
static inline void pmuctl_cgroup_remove(struct pmuctl_request *request) {}
static inline void pmuctl_cgroup_init(void) {}
static inline void pmuctl_cgroup_exit(void) {}

#endif

#endif
