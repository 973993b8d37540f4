// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"

int pmuctl_ring_open(struct pmuctl_monitor *monitor, uint32_t cpu,
		     struct pmuctl_ring **ring)
{
	struct pmuctl_ring *opened = malloc(sizeof(*opened));
	size_t page_size = sysconf(_SC_PAGESIZE);

	if (!opened)
		return -ENOMEM;
	opened->length = (1 + 2 * (size_t)monitor->ring_pages) * page_size;
	opened->page = mmap(NULL, opened->length, PROT_READ | PROT_WRITE, MAP_SHARED,
			    monitor->fd, (off_t)(cpu * page_size));
	if (opened->page == MAP_FAILED) {
		int err = -errno;

		free(opened);
		return err;
	}
	*ring = opened;
	return 0;
}

void pmuctl_ring_close(struct pmuctl_ring *ring)
{
	if (ring)
		munmap(ring->page, ring->length);
	free(ring);
}

size_t pmuctl_ring_peek(const struct pmuctl_ring *ring, const void **records)
{
	const struct pmuctl_ring_page *page = ring->page;

	*records = (const char *)page + page->data_offset + page->tail % page->data_size;
	return __atomic_load_n(&page->head, __ATOMIC_ACQUIRE) - page->tail;
}

void pmuctl_ring_consume(struct pmuctl_ring *ring, size_t size)
{
	__atomic_store_n(&ring->page->tail, ring->page->tail + size, __ATOMIC_RELEASE);
}

uint64_t pmuctl_ring_lost_samples(const struct pmuctl_ring *ring)
{
	return __atomic_load_n(&ring->page->lost_samples, __ATOMIC_RELAXED);
}

uint64_t pmuctl_ring_lost_sideband(const struct pmuctl_ring *ring)
{
	return __atomic_load_n(&ring->page->lost_sideband, __ATOMIC_RELAXED);
}
