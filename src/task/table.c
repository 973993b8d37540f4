// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/thread_info.h>

#include "bounds.h"
#include "task/table.h"

/* The kernel allows threads until their stacks take an eighth of memory. */
#define MEMORY_PER_THREAD	(8 * THREAD_SIZE)

struct pmuctl_table pmuctl_table __ro_after_init;

/* A bucket for each thread that the machine can have, so it never needs to grow. */
int pmuctl_table_init(void)
{
	unsigned long nr_threads = totalram_pages() / (MEMORY_PER_THREAD / PAGE_SIZE);

	pmuctl_table.bits = order_base_2(clamp_t(unsigned long, nr_threads, 2, PMUCTL_MAX_TASKS));
	pmuctl_table.buckets = kvcalloc(BIT(pmuctl_table.bits), sizeof(struct hlist_head),
					GFP_KERNEL);
	return pmuctl_table.buckets ? 0 : -ENOMEM;
}

void pmuctl_table_exit(void)
{
	kvfree(pmuctl_table.buckets);
}
