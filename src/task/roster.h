/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sites that are present on a CPU for the sake of its task. To change them,
 * in a section: begin, want each site, and apply. One that was wanted before too
 * is left running.
 */
#ifndef PMUCTL_ROSTER_H
#define PMUCTL_ROSTER_H

#include "count/site.h"

struct pmuctl_roster {
	struct hlist_head sites;
	u64 stamp;
	bool offline;		/* its CPU is, or is on the way there or back */
};

DECLARE_PER_CPU(struct pmuctl_roster, pmuctl_task_roster);

static inline void pmuctl_roster_begin(struct pmuctl_roster *roster)
{
	roster->stamp++;
}

static inline void pmuctl_roster_want(struct pmuctl_roster *roster, struct pmuctl_site *site)
{
	site->stamp = roster->stamp;
	if (hlist_unhashed(&site->followed) && READ_ONCE(site->has_work))
		hlist_add_head(&site->followed, &roster->sites);
}

/* Those who depart free their counters first. The newcomers are at the head of the list. */
static inline void pmuctl_roster_apply(struct pmuctl_roster *roster)
{
	struct hlist_node *next;
	struct pmuctl_site *site;
	u64 now = 0;

	hlist_for_each_entry_safe(site, next, &roster->sites, followed) {
		if (site->stamp == roster->stamp && site->present)
			continue;
		now = now ?: local_clock();
		if (site->present)
			pmuctl_site_depart(site, now);
	}
	hlist_for_each_entry_safe(site, next, &roster->sites, followed) {
		if (site->present)
			break;
		pmuctl_site_arrive(site, now);
	}
}

#endif
