/* SPDX-License-Identifier: GPL-2.0-only */
/* Whoever opened the device. A monitor has their rights, namespaces and limits for life. */
#ifndef PMUCTL_OPENER_H
#define PMUCTL_OPENER_H

#include <linux/sched.h>

#include <uapi/pmuctl.h>

struct file;

struct pmuctl_opener {
	const struct cred *cred;
	struct pid *process;
	u64 exec_id;			/* tells the program that it ran from later ones */
	struct pid_namespace *pid_ns;
	s64 clock_offset;		/* of CLOCK_MONOTONIC in its time namespace */
	struct mem_cgroup *memcg;
	u32 rights;			/* PMUCTL_RIGHT_* */
	bool traces_all;		/* in its own user namespace */

	/* For all the monitors of its user */
	u32 max_monitors;
	size_t max_memory;		/* bytes, without the rings */
	size_t max_ring_pages;
};

void pmuctl_opener_get(struct pmuctl_opener *opener, const struct file *file);
void pmuctl_opener_put(struct pmuctl_opener *opener);

#endif
