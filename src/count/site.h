/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A site is a part of a monitor on one CPU, or one of its plans in one domain.
 * All the monitor's tasks share it, so a switch between two of them reprograms
 * nothing, and a task's counts stay when it exits.
 *
 * A site is present while its target is on the CPU, and active while it is
 * present and the monitor is started there.
 */
#ifndef PMUCTL_SITE_H
#define PMUCTL_SITE_H

#include <linux/slab.h>
#include <linux/topology.h>

#include "count/growth.h"
#include "sample/record.h"
#include "schedule/context.h"

struct pmuctl_site {
	struct pmuctl_monitor *monitor;
	const struct pmuctl_part *part;
	unsigned int cpu;		/* for a domain, the CPU that it goes with */
	struct pmuctl_domain *domain;	/* or NULL */
	bool is_equipped;		/* when its CPU is first seen online */
	bool has_work;			/* else it is never present */

	/* Written in a section: by that CPU, or under the domain's lock */
	bool present;
	bool has_arrived;		/* ever */
	unsigned int sequence;		/* odd while active */
	u64 time_enabled;
	u64 updated_at;
	struct task_struct *task;	/* the followed task that is present */
	bool is_barred;			/* that task is to give no more samples */
	struct hlist_node followed;	/* see roster.h */
	u64 stamp;			/* likewise */
	struct pmuctl_ring *ring;	/* the first part's, for all of them */
	struct pmuctl_stream sideband;
	u32 nr_gaps;			/* grows if the domain could not count throughout */
	u32 domain_gaps;		/* the domain's own number, at the last update */

	/* Likewise, for the monitors that have accounts, direct reads or intervals */
	struct pmuctl_account *account;	/* the present task's, or NULL */
	struct pmuctl_snapshot *charged; /* what the accounts have had */
	struct hlist_node direct_node;
	struct pmuctl_ticker *ticker;	/* only the first part's has one */
	struct pmuctl_snapshot *reported; /* what the rings have had */
	struct list_head enlisted;	/* with a ticker */
	bool is_enlisted;
	u64 first_interval;		/* of those that it has yet to report */
	struct pmuctl_snapshot *scratch;

	atomic64_t migrations;		/* of its cgroup's tasks to this CPU */
	struct list_head sibling;	/* among the part's sites in domains */

	/* Under the monitor's lock */
	unsigned int visitor;		/* see visit.c */
	struct pmuctl_snapshot *latest;	/* these two are allocated with the site */
	struct pmuctl_snapshot *at_reset;

	unsigned int nr_contexts;
	struct pmuctl_context contexts[];
};

#define pmuctl_for_each_context_of(context, site) \
	for (context = (site)->contexts; context < (site)->contexts + (site)->nr_contexts; \
	     context++)

/* Zeroed, close to the CPU, and charged to the caller. Free it with kvfree(). */
static inline void *pmuctl_site_alloc(unsigned int cpu, size_t size)
{
	return kvzalloc_node(size, GFP_KERNEL_ACCOUNT, cpu_to_node(cpu));
}

static inline bool pmuctl_site_is_active(const struct pmuctl_site *site)
{
	return site->sequence & 1;
}

static inline size_t pmuctl_snapshot_size(const struct pmuctl_part *part)
{
	return struct_size_t(struct pmuctl_snapshot, events, part->events.end - part->events.first);
}

/* Whether one of its part's events is meant to count here. */
static inline bool pmuctl_site_is_for(const struct pmuctl_site *site,
				      const struct pmuctl_listed *listed)
{
	if (!listed->cpus || listed->in_domains != !!site->domain)
		return false;
	return site->domain ? site->contexts->plan->pmu->core.id == listed->request.pmu :
			      cpumask_test_cpu(site->cpu, listed->cpus);
}

static inline struct pmuctl_reading pmuctl_site_reading(const struct pmuctl_counter *counter)
{
	return (struct pmuctl_reading){
		counter->count, counter->bid->time_running, counter->nr_spoils,
		pmuctl_bid_is_evicted(counter->bid), true
	};
}

/* From any CPU; it fails if the site is active. */
bool pmuctl_site_try_snapshot(struct pmuctl_site *site);

/* These run in a section: on the site's CPU, or with its domain's bank locked. */
void pmuctl_site_update(struct pmuctl_site *site);
void pmuctl_site_copy(const struct pmuctl_site *site, struct pmuctl_snapshot *to);
/* What it counts from now on is this account's. */
void pmuctl_site_change_account(struct pmuctl_site *site, struct pmuctl_account *account);
/* Throws away what its task has counted since the last update. It may be in an NMI. */
void pmuctl_site_bar(struct pmuctl_site *site);
void pmuctl_site_snapshot(struct pmuctl_site *site);
void pmuctl_site_obey(struct pmuctl_site *site);
/* Not for a domain's. now is local_clock(), which those that change places can share. */
void pmuctl_site_arrive(struct pmuctl_site *site, u64 now);
void pmuctl_site_depart(struct pmuctl_site *site, u64 now);

/* Calls one of those from outside a section. */
void pmuctl_site_call(struct pmuctl_site *site, void (*act)(struct pmuctl_site *site));

#endif
