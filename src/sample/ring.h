/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A ring with one producer, which shares its pages with one reader. The reader
 * can write to all of them, so only the tail is ever read back, and a wrong
 * one merely makes the ring look full.
 */
#ifndef PMUCTL_RING_H
#define PMUCTL_RING_H

#include <linux/mm_types.h>

#include <uapi/pmuctl.h>

struct pmuctl_ring {
	struct pmuctl_ring_page *shared;
	void *data;		/* mapped twice, so that no record wraps */
	u64 head;
	u64 size;
	u64 watermark;
	u64 urgent;		/* up to here, records are not to wait for the watermark */
	bool watched;		/* a reader has polled since the last wake */
	u64 lost_samples;
	u64 lost_sideband;
	unsigned int nr_pages;
	struct page *pages[];	/* as they are mapped */
};

static inline u64 pmuctl_ring_used(const struct pmuctl_ring *ring)
{
	/* Pairs with the reader's release: it is done with what is before. */
	return READ_ONCE(ring->head) - smp_load_acquire(&ring->shared->tail);
}

/* Returns where to put size bytes, or NULL if they do not fit. */
static inline void *pmuctl_ring_reserve(struct pmuctl_ring *ring, size_t size)
{
	if (unlikely(size > ring->size || pmuctl_ring_used(ring) > ring->size - size))
		return NULL;
	return ring->data + (ring->head & (ring->size - 1));
}

static inline void pmuctl_ring_commit(struct pmuctl_ring *ring, size_t size)
{
	WRITE_ONCE(ring->head, ring->head + size);
	/* Pairs with the reader's acquire: the record is whole. */
	smp_store_release(&ring->shared->head, ring->head);
}

/* True at most once for each poll, so that a stalled reader costs nothing. */
static inline bool pmuctl_ring_take_watcher(struct pmuctl_ring *ring)
{
	/* Pairs with the barrier in pmuctl_ring_poll(). */
	smp_mb();
	return READ_ONCE(ring->watched) && xchg(&ring->watched, false);
}

static inline bool pmuctl_ring_should_wake(struct pmuctl_ring *ring)
{
	return unlikely(pmuctl_ring_used(ring) >= ring->watermark) &&
	       pmuctl_ring_take_watcher(ring);
}

/* Makes all that it holds worth reading now. Returns whether to wake the reader. */
static inline bool pmuctl_ring_urge(struct pmuctl_ring *ring)
{
	WRITE_ONCE(ring->urgent, ring->head);
	return pmuctl_ring_take_watcher(ring);
}

struct pmuctl_ring *pmuctl_ring_create(u32 data_pages, u32 watermark, int node);
void pmuctl_ring_destroy(struct pmuctl_ring *ring);
int pmuctl_ring_map(struct pmuctl_ring *ring, struct vm_area_struct *vma);
bool pmuctl_ring_poll(struct pmuctl_ring *ring);

#endif
