/* SPDX-License-Identifier: GPL-2.0-only */
/* The callers, or the callees, of a table's rows. */
#ifndef PMUCTL_ANALYSIS_TREE_H
#define PMUCTL_ANALYSIS_TREE_H

#include "analysis/table.h"

/* perf's names, which say who comes first. */
enum tree_order {
	TREE_NONE,
	TREE_CALLER,	/* from callers down to what they call */
	TREE_CALLEE,	/* from the function up to its callers */
};

struct branch {
	const struct frame *frame;
	size_t depth;
	uint64_t weight, nr_samples;
	bool is_last;	/* of its parent's */
	bool is_all;	/* it has all of its parent's weight */
};

/* A branch is followed by its own, heaviest first. */
struct tree {
	struct branch *branches;
	size_t nr;
};

/* The trees of one table. */
struct forest {
	const struct table *table;
	enum tree_order order;
	uint64_t least;
	size_t room;		/* for paths, unless one row needs more */
	size_t end_row;		/* of those whose paths are gathered */
	struct path *paths;
};

/* Rows and branches that weigh less than least are left out. */
void forest_init(struct forest *forest, const struct table *table, enum tree_order order,
		 uint64_t least);
/* Ask for the rows in their order, each once. The branches are to free. */
struct tree forest_grow(struct forest *forest, size_t row);
void forest_free(struct forest *forest);

#endif
