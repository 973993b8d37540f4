// SPDX-License-Identifier: GPL-2.0-only
/*
 * WAKES counts the wake-ups, and stands for the irq_work and the wait queue, whose
 * barriers are the kernel's. A poll that finds nothing sleeps until that grows.
 */
#include "ring.pml"

#define WATCHED		RING_END
#define URGENT		(RING_END + 1)
#define WAKES		(RING_END + 2)

byte nr_wakes, urgent;

/* The exchange is not atomic here, which is weaker. */
// in src/sample/ring.h pmuctl_ring_take_watcher
//	smp_mb();
//	return READ_ONCE(ring->watched) && xchg(&ring->watched, false);
// in src/count/monitor.h pmuctl_monitor_wake
//	irq_work_queue(&monitor->wake);
// spare: barriers_of_xchg removed, as irq_work_queue() has a barrier too
// spare: barriers_of_xchg weakened, as irq_work_queue() has a barrier too
inline wake_watcher(watched)
{
	fence(MB(barrier_before_watched));
	load(watched, WATCHED, 1, RELAXED);
	if
	:: watched ->
		fence(MB(barriers_of_xchg));
		store(WATCHED, false, RELAXED);
		fence(MB(barriers_of_xchg));
		nr_wakes++;
		store(WAKES, nr_wakes, ORDERED)
	:: else
	fi
}

// in src/sample/ring.h pmuctl_ring_should_wake
//	return unlikely(pmuctl_ring_used(ring) >= ring->watermark) &&
//	pmuctl_ring_take_watcher(ring);
// in src/sample/emit.h pmuctl_record_end
//	pmuctl_ring_commit(ring, size);
//	pmuctl_record_wake(site, ring);
inline end_record(scratch)
{
	commit();
	producer_used(scratch);
	if
	:: scratch >= WATERMARK -> wake_watcher(scratch)
	:: else
	fi;
	scratch = 0
}

// in src/abi/device.c device_poll
//	poll_wait(file, &monitor->readers, table);
//	if (pmuctl_buffers_poll(monitor))
// in src/sample/ring.c pmuctl_ring_poll
//	smp_store_mb(ring->watched, true);
//	return pmuctl_ring_used(ring) >= ring->watermark ||
//	READ_ONCE(ring->urgent) > READ_ONCE(ring->shared->tail);
inline poll(sleeps_for_good, seen)
{
	load(seen, WAKES, nr_wakes, ORDERED);
	sleeps_for_good = seen == nr_wakes;
	store(WATCHED, true, RELAXED);
	fence(MB(barrier_in_poll));
	load(seen, OWN_HEAD, head, RELAXED);
	sleeps_for_good = sleeps_for_good && seen >= tail && seen - tail < WATERMARK;
	load(seen, URGENT, urgent, RELAXED);
	sleeps_for_good = sleeps_for_good && seen <= tail;
	seen = 0
}

/* It may advance the tail between its polls. */
inline poll_twice(sleeps_for_good, scratch)
{
	poll(sleeps_for_good, scratch);
	peek(scratch);
	if
	:: scratch > tail -> consume()
	:: true
	fi;
	poll(sleeps_for_good, scratch)
}
