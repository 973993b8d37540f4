/* SPDX-License-Identifier: GPL-2.0-only */
/* What a report shows of a table, in any format. */
#ifndef PMUCTL_OUTPUT_LAYOUT_H
#define PMUCTL_OUTPUT_LAYOUT_H

#include "analysis/tree.h"
#include "util/percent.h"

/* Zeroed, it is every row, aligned, with no trees. */
struct layout {
	const char *separator;	/* for CSV, or NULL */
	enum tree_order order;
	double row_limit;	/* percentages below which rows and branches are left out */
	double branch_limit;
	size_t max_rows;	/* or 0 */
	bool is_quiet;		/* no summary and no headings */
	bool is_relative;	/* shares are of what passed the filters */
};

/* The weight that is 100%. */
uint64_t layout_total(const struct layout *layout, const struct event_profile *event);
size_t layout_nr_rows(const struct layout *layout, const struct table *table);
void layout_init_forest(const struct layout *layout, struct forest *forest,
			const struct table *table);

/* A percentage that an option gives. A mistake ends the program. */
double layout_parse_percent(const char *option, const char *text);

#endif
