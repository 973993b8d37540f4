/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the members of a task. Its chains do not grow with the number of tasks. */
#ifndef PMUCTL_TABLE_H
#define PMUCTL_TABLE_H

#include <linux/hash.h>
#include <linux/list.h>

struct task_struct;

struct pmuctl_table {
	struct hlist_head *buckets;
	unsigned int bits;
};

extern struct pmuctl_table pmuctl_table;

static inline struct hlist_head *pmuctl_table_bucket(const struct task_struct *task)
{
	return &pmuctl_table.buckets[hash_ptr(task, pmuctl_table.bits)];
}

int pmuctl_table_init(void);
void pmuctl_table_exit(void);

#endif
