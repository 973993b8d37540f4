// SPDX-License-Identifier: GPL-2.0-only
// claim: a task that arrives during START is counted, and has the intervals' origin
#include "lib/site.pml"

#define ORIGIN SITE_END

// in src/count/control.c pmuctl_control_start
//	pmuctl_interval_begin(monitor);
//	set_started(monitor, cpus, true);
//	announce(monitor, cpus, &start);
// in src/count/interval.c pmuctl_interval_begin
//	monitor->interval_origin = ktime_get_ns();
//	smp_wmb();
// in src/count/interval.c pmuctl_interval_enlist
//	smp_store_mb(ticker->ring->shared->open_interval, 0);
//	site->first_interval = interval_at(site->monitor, ktime_get_ns());
init {
	byte sends_ipi, started, origin;

	store(ORIGIN, 1, RELAXED);
	fence(WMB(barrier_after_origin));
	announce(true, sends_ipi);

	next_cpu();
	arrive(started);
	fence(started * MB(barrier_in_enlist));
	load(origin, ORIGIN, 1, RELAXED);
	forbid((started -> !origin : !sends_ipi))
}
