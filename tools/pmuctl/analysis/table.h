/* SPDX-License-Identifier: GPL-2.0-only */
/* An event's stacks, summed by sort keys. */
#ifndef PMUCTL_ANALYSIS_TABLE_H
#define PMUCTL_ANALYSIS_TABLE_H

#include "analysis/profile.h"

struct row {
	/* These two have zeros for what no key asks for. */
	struct task task;
	struct frame frame;

	const char *process, *thread;	/* the latest names of its pid and tid */
	uint64_t self, nr_samples;
	uint64_t children, nr_children;	/* with its own */
	size_t nr_stacks;
	const struct stack *latest;	/* so that a stack counts once */
	struct path *paths;		/* for tree.c */
};

struct table {
	const struct event_profile *event;
	struct keys keys;
	bool children;
	struct row **rows;	/* heaviest first */
	size_t nr;

	struct task task_mask;
	bool by_command, by_object, by_function, by_line, by_name;
	struct index index;
	struct pool namesakes;
};

/* The profile's own keys must include these. With children, callers get rows too. */
void table_make(struct table *table, const struct event_profile *event, const struct keys *keys,
		bool children);
/*
 * The same with rows that mean something in another build: functions of one name
 * share a row, and so do an object's addresses that have none.
 */
void table_make_by_name(struct table *table, const struct event_profile *event,
			const struct keys *keys, bool children);
/* The row that a frame of a stack counts for, or NULL. */
struct row *table_row_of(const struct table *table, const struct stack *stack, size_t position);
/* What the row is sorted by. */
uint64_t table_weight(const struct table *table, const struct row *row);
/* Raw bytes, to free. */
char *table_cell(const struct row *row, enum sort_key key);
void table_free(struct table *table);

#endif
