// SPDX-License-Identifier: GPL-2.0-only
/* A site that a task visits once, and another CPU that controls its monitor. */
#include "weak.pml"

#define STARTED		0
#define PRESENT		1
#define SEQUENCE	2
#define COUNT		3	/* these two are 1 after the visit */
#define TIME		4
#define SITE_END	5

// in src/count/site.c pmuctl_site_arrive
//	WRITE_ONCE(site->present, true);
//	smp_mb();
//	else if (likely(is_started(site)))
inline arrive(started)
{
	store(PRESENT, true, RELAXED);
	fence(MB(barrier_in_arrive));
	load(started, STARTED, 1, RELAXED)
}

// in src/count/site.c activate
//	WRITE_ONCE(site->sequence, site->sequence + 1);
//	smp_wmb();
//	site->updated_at = now;
// in src/count/site.c deactivate
//	pmuctl_context_stop(&site->contexts[i], now);
//	smp_store_release(&site->sequence, site->sequence + 1);
inline count_for_a_while()
{
	store(SEQUENCE, 1, RELAXED);
	fence(WMB(barrier_in_activate));
	store(COUNT, 1, RELAXED);
	store(TIME, 1, RELAXED);
	store(SEQUENCE, 2, RELEASE(release_of_sequence))
}

// in src/count/site.c pmuctl_site_try_snapshot
//	unsigned int sequence = smp_load_acquire(&site->sequence);
//	if (sequence & 1)
//	pmuctl_site_copy(site, site->latest);
//	smp_rmb();
//	return READ_ONCE(site->sequence) == sequence;
inline try_snapshot(succeeded, count, time)
{
	byte before, after;

	load(before, SEQUENCE, 2, ACQUIRE(acquire_of_sequence));
	load(count, COUNT, 1, RELAXED);
	load(time, TIME, 1, RELAXED);
	fence(RMB(barrier_in_snapshot));
	load(after, SEQUENCE, 2, RELAXED);
	succeeded = !(before & 1) && after == before
}

// in src/count/control.c announce
//	smp_mb();
//	pmuctl_visit(monitor, cpus, errand);
// in src/count/control.c is_present
//	return smp_load_acquire(&site->present);
inline announce(started, sends_ipi)
{
	store(STARTED, started, RELAXED);
	fence(MB(barrier_in_announce));
	load(sends_ipi, PRESENT, 1, ACQUIRE(acquire_of_present))
}
