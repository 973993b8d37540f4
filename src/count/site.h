/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A site is a monitor's state on one CPU. All the monitor's tasks share it, so
 * a switch between two of them reprograms nothing, and a task's counts stay
 * when it exits.
 *
 * A site is present while its target is on the CPU, and active while it is
 * present and the monitor is started.
 */
#ifndef PMUCTL_SITE_H
#define PMUCTL_SITE_H

#include <linux/slab.h>
#include <linux/topology.h>

#include "count/context.h"
#include "sample/record.h"

struct pmuctl_reading {
	u64 count;
	u64 time_running;
	u32 nr_spoils;
};

struct pmuctl_snapshot {
	u64 time_enabled;
	struct pmuctl_reading events[];	/* in the order of the monitor's list */
};

struct pmuctl_site {
	struct pmuctl_monitor *monitor;
	unsigned int cpu;

	/* Written by that CPU, in a section */
	bool present;
	unsigned int sequence;		/* odd while active */
	u64 time_enabled;
	u64 updated_at;
	struct task_struct *task;	/* the followed task that is present */
	struct list_head followed;	/* see follow.c */
	u64 stamp;			/* likewise */
	struct pmuctl_ring *ring;
	struct pmuctl_stream sideband;

	/* Under the monitor's lock */
	struct pmuctl_snapshot *latest;
	struct pmuctl_snapshot *at_reset;

	unsigned int nr_contexts;
	struct pmuctl_context contexts[];
};

/* Zeroed, close to the CPU, and charged to the caller. Free it with kvfree(). */
static inline void *pmuctl_site_alloc(unsigned int cpu, size_t nr, size_t size)
{
	return kvzalloc_node(array_size(nr, size), GFP_KERNEL_ACCOUNT, cpu_to_node(cpu));
}

static inline bool pmuctl_site_is_active(const struct pmuctl_site *site)
{
	return site->sequence & 1;
}

struct pmuctl_site *pmuctl_site_create(struct pmuctl_monitor *monitor,
				       unsigned int cpu);
void pmuctl_site_destroy(struct pmuctl_site *site);

/* From any CPU; it fails if the site is active. */
bool pmuctl_site_try_snapshot(struct pmuctl_site *site);

/* These run on the site's CPU, in a section. */
void pmuctl_site_snapshot(struct pmuctl_site *site);
void pmuctl_site_arrive(struct pmuctl_site *site);
void pmuctl_site_obey(struct pmuctl_site *site);
void pmuctl_site_depart(struct pmuctl_site *site);

#endif
