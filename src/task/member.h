/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A member says that a monitor follows a task. It holds no reference to either:
 * it is removed when the task exits or the monitor closes, and RCU keeps both
 * for those who have seen it.
 */
#ifndef PMUCTL_MEMBER_H
#define PMUCTL_MEMBER_H

#include <linux/rculist.h>
#include <linux/sched.h>

#include "abi/access.h"
#include "task/pool.h"
#include "task/table.h"

/* With either of these, a member passes itself on to new tasks. */
#define PMUCTL_OFFSPRING_FLAGS	(PMUCTL_TASK_PROCESS | PMUCTL_TASK_INHERIT)

struct pmuctl_member {
	struct hlist_node hashed;
	struct task_struct *task;
	struct pmuctl_monitor *monitor;
	struct pmuctl_account *account;	/* that it is a part of, or NULL */
	struct pmuctl_permit permit;
	u8 flags;			/* PMUCTL_TASK_* */
	u16 last_cpu;
	union {
		struct list_head sibling;	/* in a monitor or a pool */
		struct rcu_head rcu;
	};
};

/* A monitor's members. All but the pool is under members_lock. */
struct pmuctl_members {
	struct list_head list;
	unsigned int nr;
	bool ever;
	bool closed;
	bool keeps_accounts;		/* constant once the monitor is configured */
	struct list_head accounts;
	unsigned int nr_accounts;
	struct pmuctl_pool pool;
};

static inline struct pmuctl_member *pmuctl_member_from(struct hlist_node *node,
						       const struct task_struct *task)
{
	for (; node; node = rcu_dereference_raw(hlist_next_rcu(node))) {
		struct pmuctl_member *member = hlist_entry(node, struct pmuctl_member, hashed);

		if (member->task == task)
			return member;
	}
	return NULL;
}

static inline struct pmuctl_member *pmuctl_member_first(const struct task_struct *task)
{
	struct hlist_head *bucket = pmuctl_table_bucket(task);

	return pmuctl_member_from(rcu_dereference_raw(hlist_first_rcu(bucket)), task);
}

static inline struct pmuctl_member *pmuctl_member_next(struct pmuctl_member *member)
{
	return pmuctl_member_from(rcu_dereference_raw(hlist_next_rcu(&member->hashed)),
				  member->task);
}

/* Under RCU, or with preemption off. */
#define pmuctl_for_each_member(member, task) \
	for (member = pmuctl_member_first(task); member; member = pmuctl_member_next(member))

static inline bool pmuctl_member_awaits_exec(const struct pmuctl_member *member)
{
	return READ_ONCE(member->flags) & PMUCTL_TASK_ON_EXEC;
}

static inline enum pmuctl_standing pmuctl_member_standing(const struct pmuctl_member *member)
{
	return READ_ONCE(member->permit.standing);
}

static inline bool pmuctl_members_all_gone(const struct pmuctl_members *members)
{
	/* Pairs with the release in link_member(), which sets nr first. */
	return smp_load_acquire(&members->ever) && !READ_ONCE(members->nr);
}

int pmuctl_member_add(struct pmuctl_member *member, struct pmuctl_monitor *monitor,
		      struct task_struct *task, u32 flags, struct pmuctl_permit permit);
void pmuctl_member_begin(struct pmuctl_member *member);
void pmuctl_member_remove(struct pmuctl_member *member);
/* These two are for one with an account. */
void pmuctl_member_rename(struct pmuctl_member *member, const char *name);
struct pmuctl_task_info pmuctl_member_info(const struct pmuctl_member *member);

void pmuctl_members_init(struct pmuctl_members *members, struct mem_cgroup *memcg);
void pmuctl_members_keep_accounts(struct pmuctl_members *members, u32 nr_events,
				  struct pmuctl_bill *bill);
void pmuctl_members_remove_all(struct pmuctl_members *members);
void pmuctl_members_destroy(struct pmuctl_members *members);

#endif
