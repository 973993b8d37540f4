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
	struct list_head sites;
	u64 stamp;
};

DECLARE_PER_CPU(struct pmuctl_roster, pmuctl_task_roster);

static inline void pmuctl_roster_begin(struct pmuctl_roster *roster)
{
	roster->stamp++;
}

static inline void pmuctl_roster_want(struct pmuctl_roster *roster, struct pmuctl_site *site)
{
	site->stamp = roster->stamp;
	if (list_empty(&site->followed) && READ_ONCE(site->has_work))
		list_add_tail(&site->followed, &roster->sites);
}

/* Since newcomers are last in the list, those who depart have freed their counters by then. */
static inline void pmuctl_roster_apply(struct pmuctl_roster *roster)
{
	struct pmuctl_site *site, *next;

	list_for_each_entry_safe(site, next, &roster->sites, followed) {
		if (site->stamp != roster->stamp)
			pmuctl_site_depart(site);
		else if (!site->present)
			pmuctl_site_arrive(site);
	}
}

#endif
