/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_TRIAL_H
#define PMUCTL_TRIAL_H

#include <linux/bitops.h>

#include <pmuctl/driver.h>

/* All of these need the registry's lock. */

/* At a claim, with hotplug held off, before any counter is in use. */
void pmuctl_trial_hold(struct pmuctl_pmu *pmu);
/* Takes what does not count out of an encoding, or refuses the event. */
enum pmuctl_reason pmuctl_trial_apply(const struct pmuctl_pmu *pmu,
				      const struct pmuctl_event *event,
				      struct pmuctl_encoding *encoding);

/* It only grows. */
static inline unsigned int pmuctl_trial_nr_faults(const struct pmuctl_pmu *pmu)
{
	return hweight64(pmu->core.dead_counters) + hweight32(pmu->core.dead_events);
}

static inline bool pmuctl_trial_found_dead(const struct pmuctl_pmu *pmu)
{
	return pmu->core.dead_counters && pmu->core.dead_counters == pmuctl_pmu_counters(pmu);
}

#endif
