// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "count/monitor.h"
#include "task/member.h"
#include "task/pool.h"

#define POOL_SIZE	32

static struct pmuctl_member *alloc_member(struct pmuctl_pool *pool, gfp_t gfp)
{
	struct pmuctl_member *member;
	struct mem_cgroup *previous;

	if (pool->bill && !pmuctl_bill_try_charge(pool->bill, pool->member_size))
		return ERR_PTR(-EDQUOT);
	previous = set_active_memcg(pool->memcg);
	member = kzalloc(pool->member_size, gfp | __GFP_ACCOUNT | __GFP_NOWARN);
	set_active_memcg(previous);
	if (!member && pool->bill)
		pmuctl_bill_refund(pool->bill, pool->member_size);
	return member ?: ERR_PTR(-ENOMEM);
}

/* A failure is no cause for a kill: the monitor is marked, or the attach refused. */
struct pmuctl_member *pmuctl_pool_alloc(struct pmuctl_pool *pool)
{
	return alloc_member(pool, GFP_KERNEL | __GFP_RETRY_MAYFAIL);
}

void pmuctl_pool_free(struct pmuctl_pool *pool, struct pmuctl_member *member)
{
	if (pool->bill)
		pmuctl_bill_refund(pool->bill, pool->member_size);
	kfree(member);
}

void pmuctl_pool_put(struct pmuctl_pool *pool, struct pmuctl_member *member)
{
	raw_spin_lock(&pool->lock);
	list_add(&member->sibling, &pool->spares);
	WRITE_ONCE(pool->nr_spares, pool->nr_spares + 1);
	raw_spin_unlock(&pool->lock);
}

void pmuctl_pool_fill(struct pmuctl_pool *pool)
{
	while (READ_ONCE(pool->nr_spares) < POOL_SIZE) {
		struct pmuctl_member *member = pmuctl_pool_alloc(pool);

		if (IS_ERR(member))
			return;
		pmuctl_pool_put(pool, member);
	}
}

static void refill(struct work_struct *work)
{
	pmuctl_pool_fill(container_of(work, struct pmuctl_pool, refill));
}

static struct pmuctl_member *take_spare(struct pmuctl_pool *pool)
{
	struct pmuctl_member *member;

	raw_spin_lock(&pool->lock);
	member = list_first_entry_or_null(&pool->spares, struct pmuctl_member, sibling);
	if (member) {
		list_del(&member->sibling);
		WRITE_ONCE(pool->nr_spares, pool->nr_spares - 1);
	}
	raw_spin_unlock(&pool->lock);
	return member;
}

struct pmuctl_member *pmuctl_pool_take(struct pmuctl_pool *pool)
{
	struct pmuctl_member *member = take_spare(pool);

	if (READ_ONCE(pool->nr_spares) < POOL_SIZE / 2)
		queue_work(pmuctl_workqueue, &pool->refill);
	if (member)
		return member;
	/* On PREEMPT_RT the allocator sleeps, whatever it is told. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return ERR_PTR(-ENOMEM);
	/* GFP_ATOMIC draws on the reserves and overruns a cgroup's limit. Accounts pile up. */
	return alloc_member(pool, pool->bill ? GFP_NOWAIT : GFP_ATOMIC);
}

void pmuctl_pool_init(struct pmuctl_pool *pool, struct mem_cgroup *memcg)
{
	raw_spin_lock_init(&pool->lock);
	INIT_LIST_HEAD(&pool->spares);
	pool->member_size = sizeof(struct pmuctl_member);
	pool->memcg = memcg;
	INIT_WORK(&pool->refill, refill);
}

void pmuctl_pool_destroy(struct pmuctl_pool *pool)
{
	struct pmuctl_member *member;

	cancel_work_sync(&pool->refill);
	while ((member = take_spare(pool)))
		kfree(member);
}
