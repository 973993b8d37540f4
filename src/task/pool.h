/* SPDX-License-Identifier: GPL-2.0-only */
/* Members set aside for the fork hook, which cannot wait for memory. */
#ifndef PMUCTL_POOL_H
#define PMUCTL_POOL_H

#include <linux/spinlock.h>
#include <linux/workqueue.h>

struct pmuctl_pool {
	raw_spinlock_t lock;
	struct list_head spares;
	unsigned int nr_spares;
	size_t member_size;		/* with its account, if it is to have one */
	struct mem_cgroup *memcg;	/* pays for them */
	struct work_struct refill;
};

void pmuctl_pool_init(struct pmuctl_pool *pool, struct mem_cgroup *memcg);
void pmuctl_pool_destroy(struct pmuctl_pool *pool);
/* These two may sleep. */
struct pmuctl_member *pmuctl_pool_alloc(struct pmuctl_pool *pool);
void pmuctl_pool_fill(struct pmuctl_pool *pool);
/* This does not, and returns NULL if there is nothing to be had. */
struct pmuctl_member *pmuctl_pool_take(struct pmuctl_pool *pool);

#endif
