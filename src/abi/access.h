/* SPDX-License-Identifier: GPL-2.0-only */
/* Who may do what. A monitor has the rights of its opener. */
#ifndef PMUCTL_ACCESS_H
#define PMUCTL_ACCESS_H

#include <linux/sched.h>

#include <uapi/pmuctl.h>

struct pmuctl_opener {
	const struct cred *cred;
	struct pid_namespace *pid_ns;
	s64 clock_offset;		/* of CLOCK_MONOTONIC in its time namespace */
	struct mem_cgroup *memcg;
	unsigned long memlock_pages;	/* ULONG_MAX with CAP_IPC_LOCK */
	u32 rights;			/* PMUCTL_RIGHT_* */
};

void pmuctl_opener_get(struct pmuctl_opener *opener, const struct file *file);
void pmuctl_opener_put(struct pmuctl_opener *opener);

bool pmuctl_access_may_attach(const struct pmuctl_opener *opener,
			      struct task_struct *task,
			      const struct pmuctl_task *request);
bool pmuctl_access_survives_exec(const struct pmuctl_opener *opener);

#endif
