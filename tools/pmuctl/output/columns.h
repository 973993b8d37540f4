/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a table, aligned or as CSV, a line at a time. */
#ifndef PMUCTL_OUTPUT_COLUMNS_H
#define PMUCTL_OUTPUT_COLUMNS_H

#include <stdbool.h>
#include <stdio.h>

#define COLUMNS_MAX 16

struct columns {
	const char *separator;	/* for CSV, or NULL */
	size_t nr;
	const char *headings[COLUMNS_MAX];
	size_t widths[COLUMNS_MAX];
	bool is_number[COLUMNS_MAX];
};

void columns_add(struct columns *columns, const char *heading, bool is_number);
/* Both take a line's cells, and free them. Measure every line before printing any. */
void columns_measure(struct columns *columns, char **cells);
void columns_print(FILE *file, const struct columns *columns, char **cells);
/* Aligned, it is a comment, as in perf. */
void columns_print_headings(FILE *file, const struct columns *columns);

#endif
