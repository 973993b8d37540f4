/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_RANK_H
#define PMUCTL_RANK_H

#include <linux/types.h>

/* Whose events they are. A cgroup's and a domain's go with the CPU's. */
enum pmuctl_owner {
	PMUCTL_OWNER_CPU,
	PMUCTL_OWNER_TASK,
	PMUCTL_NR_OWNERS
};

/* The order in which groups get counters. */
enum pmuctl_rank {
	PMUCTL_RANK_CPU_PINNED,
	PMUCTL_RANK_TASK_PINNED,
	PMUCTL_RANK_CPU_FLEXIBLE,
	PMUCTL_RANK_TASK_FLEXIBLE,
	PMUCTL_NR_RANKS
};

static inline enum pmuctl_rank pmuctl_rank_of(enum pmuctl_owner owner, bool pinned)
{
	return (pinned ? PMUCTL_RANK_CPU_PINNED : PMUCTL_RANK_CPU_FLEXIBLE) + owner;
}

static inline enum pmuctl_owner pmuctl_rank_owner(enum pmuctl_rank rank)
{
	return rank % PMUCTL_NR_OWNERS;
}

static inline bool pmuctl_rank_is_pinned(enum pmuctl_rank rank)
{
	return rank < PMUCTL_RANK_CPU_FLEXIBLE;
}

#endif
