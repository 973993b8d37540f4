/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of stat's results, in each of its three forms. */
#ifndef PMUCTL_OUTPUT_COUNT_LINE_H
#define PMUCTL_OUTPUT_COUNT_LINE_H

#include "output/counts.h"

/* What all the lines have in common. */
struct count_layout {
	const struct counts *counts;
	const struct counts_style *style;
	int unit_width;
	size_t cgroup_width;	/* 0 if there is no such column */
};

/* A ratio or a metric. */
struct count_figure {
	const char *unit;	/* NULL if the line has no figure */
	const char *metric;	/* its name, if it is one */
	double value;
	int decimals;
	bool percent;
	enum pmuctl_state state;
};

struct count_line {
	const struct counts_row *row;
	size_t index;		/* of the event */
	bool is_extra;		/* it has only one more figure for the event before */
	struct count_figure figure;
};

void count_line_print(FILE *file, const struct count_layout *layout, const struct count_line *line);
void count_line_print_columns(FILE *file, const struct count_layout *layout);

#endif
