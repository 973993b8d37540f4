// SPDX-License-Identifier: GPL-2.0-only
// claim: no reader sleeps on an urgent record
#define WATERMARK 3
#include "lib/poll.pml"

// in src/sample/record.c pmuctl_record_sideband
//	pmuctl_record_end(site, size);
//	pmuctl_ring_urge(site->ring))
//	pmuctl_monitor_wake(site->monitor);
// in src/sample/ring.h pmuctl_ring_urge
//	WRITE_ONCE(ring->urgent, ring->head);
//	return pmuctl_ring_take_watcher(ring);
inline record_mapping(scratch)
{
	commit();
	urgent = head;
	store(URGENT, urgent, RELAXED);
	wake_watcher(scratch)
}

init {
	bool sleeps_for_good;
	byte scratch;

	record_mapping(scratch);
	record_mapping(scratch);
	next_cpu();
	poll_twice(sleeps_for_good, scratch);
	forbid(sleeps_for_good && urgent > tail)
}
