// SPDX-License-Identifier: GPL-2.0-only
/* A ring whose records each take one place, and hold their number from 1 up. */
#include "weak.pml"

#define HEAD		0
#define TAIL		1
#define OWN_HEAD	2	/* ring->head, which the reader does not see */
#define DATA(position)	(3 + (position) % RING_SIZE)
#define RING_SIZE	2
#define RING_END	(3 + RING_SIZE)

byte head, tail;		/* as their writers know them */

// in src/sample/ring.h pmuctl_ring_used
//	return READ_ONCE(ring->head) - smp_load_acquire(&ring->shared->tail);
inline producer_used(used)
{
	load(used, TAIL, head, ACQUIRE(acquire_of_tail));
	used = head - used
}

// in src/sample/ring.h pmuctl_ring_commit
//	WRITE_ONCE(ring->head, ring->head + size);
//	smp_store_release(&ring->shared->head, ring->head);
inline commit()
{
	head++;
	store(OWN_HEAD, head, RELAXED);
	store(HEAD, head, RELEASE(release_of_head))
}

// in src/sample/ring.h pmuctl_ring_reserve
//	if (unlikely(size > ring->size || pmuctl_ring_used(ring) > ring->size - size))
//	return NULL;
// in src/sample/record.c pmuctl_record_sideband
//	void *at = pmuctl_record_begin(site, &site->sideband, note->task, size);
//	put_note(at, size, site, note, 0);
//	pmuctl_record_end(site, size);
// in src/sample/emit.h pmuctl_record_sample
//	first->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, mode, size };
//	pmuctl_record_end(site, size);
inline produce(used)
{
	producer_used(used);
	if
	:: used < RING_SIZE ->
		store(DATA(head), head + 1, RELAXED);
		commit()
	:: else
	fi
}

// in tools/lib/ring.c pmuctl_ring_peek
//	return __atomic_load_n(&page->head, __ATOMIC_ACQUIRE) - page->tail;
inline peek(end)
{
	load(end, HEAD, head, ACQUIRE(acquire_of_head))
}

// in tools/lib/ring.c pmuctl_ring_consume
//	__atomic_store_n(&ring->page->tail, ring->page->tail + size, __ATOMIC_RELEASE);
inline consume()
{
	tail++;
	store(TAIL, tail, RELEASE(release_of_tail))
}

/* Sends one record more than the ring holds, so that a place is used again. */
inline go_round(saw_older, saw_newer)
{
	byte turn, used, end, record;

	for (turn : 0 .. RING_SIZE) {
		produce(used)
	}
	next_cpu();
	for (turn : 0 .. RING_SIZE) {
		peek(end);
		if
		:: end > tail ->
			load(record, DATA(tail), head, RELAXED);
			saw_older = saw_older || record < tail + 1;
			saw_newer = saw_newer || record > tail + 1;
			consume()
		:: else
		fi
	}
}
