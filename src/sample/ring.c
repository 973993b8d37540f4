// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/visibility.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "compat/mm.h"
#include "sample/ring.h"

/* Zeroed, since the reader sees them; and a failure is no cause for a kill. */
#define RING_GFP (GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

static bool allocate_pages(struct pmuctl_ring *ring, u32 data_pages, int node)
{
	for (u32 i = 0; i <= data_pages; i++) {
		ring->pages[i] = alloc_pages_node(node, RING_GFP, 0);
		if (!ring->pages[i] || fatal_signal_pending(current))
			return false;
		cond_resched();
	}
	memcpy(&ring->pages[1 + data_pages], &ring->pages[1],
	       data_pages * sizeof(ring->pages[0]));
	return true;
}

struct pmuctl_ring *pmuctl_ring_create(u32 data_pages, u32 watermark, int node)
{
	unsigned int nr_pages = 1 + 2 * data_pages;
	struct pmuctl_ring *ring;

	ring = kvzalloc_node(struct_size(ring, pages, nr_pages), GFP_KERNEL_ACCOUNT, node);
	if (!ring)
		return NULL;
	ring->nr_pages = nr_pages;
	ring->size = (u64)data_pages << PAGE_SHIFT;
	ring->watermark = watermark;

	if (allocate_pages(ring, data_pages, node))
		ring->shared = vmap(ring->pages, nr_pages, VM_MAP, PAGE_KERNEL);
	if (!ring->shared) {
		pmuctl_ring_destroy(ring);
		return NULL;
	}
	ring->data = (void *)ring->shared + PAGE_SIZE;
	ring->shared->data_offset = PAGE_SIZE;
	ring->shared->data_size = ring->size;
	return ring;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_ring_create);

void pmuctl_ring_destroy(struct pmuctl_ring *ring)
{
	if (!ring)
		return;
	vunmap(ring->shared);
	for (unsigned int i = 0; i <= ring->nr_pages / 2 && ring->pages[i]; i++) {
		__free_page(ring->pages[i]);
		cond_resched();
	}
	kvfree(ring);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_ring_destroy);

int pmuctl_ring_map(struct pmuctl_ring *ring, struct vm_area_struct *vma)
{
	unsigned long nr_pages = ring->nr_pages;

	if (!(vma->vm_flags & VM_SHARED) || vma->vm_flags & VM_EXEC ||
	    vma_pages(vma) != nr_pages)
		return -EINVAL;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP, VM_MAYEXEC);
	return vm_insert_pages(vma, vma->vm_start, ring->pages, &nr_pages);
}

bool pmuctl_ring_poll(struct pmuctl_ring *ring)
{
	/*
	 * Pairs with the barrier in pmuctl_ring_should_wake(): either we see
	 * the record, or its producer sees that we are watching.
	 */
	smp_store_mb(ring->watched, true);
	return pmuctl_ring_used(ring) >= ring->watermark ||
	       READ_ONCE(ring->urgent) > READ_ONCE(ring->shared->tail);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_ring_poll);
