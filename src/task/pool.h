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
	struct pmuctl_bill *bill;	/* only for accounts, which outlive their tasks */
	struct work_struct refill;
};

void pmuctl_pool_init(struct pmuctl_pool *pool, struct mem_cgroup *memcg);
void pmuctl_pool_destroy(struct pmuctl_pool *pool);

/* These three are for an attach, and may sleep. The errors are -ENOMEM and -EDQUOT. */
struct pmuctl_member *pmuctl_pool_alloc(struct pmuctl_pool *pool);
void pmuctl_pool_free(struct pmuctl_pool *pool, struct pmuctl_member *member);
void pmuctl_pool_fill(struct pmuctl_pool *pool);

/* These two are for the hook. The errors are the same. */
struct pmuctl_member *pmuctl_pool_take(struct pmuctl_pool *pool);
void pmuctl_pool_put(struct pmuctl_pool *pool, struct pmuctl_member *member);

#endif
