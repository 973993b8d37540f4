/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints counts as perf stat does. */
#ifndef PMUCTL_OUTPUT_COUNTS_H
#define PMUCTL_OUTPUT_COUNTS_H

#include <stdint.h>
#include <stdio.h>

#include "events/list.h"

#define ROW_NAME_SIZE 40

/* What has a row of its own. */
enum counts_split {
	SPLIT_NONE,
	SPLIT_CPU,
	SPLIT_CORE,
	SPLIT_DIE,
	SPLIT_SOCKET,
	SPLIT_THREAD,
};

struct counts_metric {
	size_t event;		/* it is shown with this one */
	const char *name;
	const char *unit;
	double value;		/* NaN if the formula has none */
	int decimals;
	enum pmuctl_state state;
};

struct counts_row {
	char name[ROW_NAME_SIZE];	/* such as CPU3 or S0-D0-C1, or a thread's own */
	int number;		/* of the CPU or thread */
	/* For each event: */
	struct pmuctl_value *values;
	unsigned int *nr_cpus;	/* that it has in this row; with 0, it gets no line */
	double *noise;		/* the mean's standard error, in percent */

	struct counts_metric *metrics;
	size_t nr_metrics;
};

struct counts {
	const struct event_list *list;
	enum counts_split split;
	struct counts_row **rows;
	size_t nr_rows;
	const uint64_t *elapsed;	/* ns, for each set of events that had its own runs */
	const size_t *sets;		/* the set of each event, or NULL if there is but one */
	bool has_noise;
	bool is_interval;
	uint64_t time;			/* ns, at the interval's end */
};

/* Zeroed, it gives a table. */
struct counts_style {
	const char *separator;	/* for CSV */
	bool json;
	bool unscaled;
	bool is_ungrouped;	/* the table's digits */
	bool marks_summary;	/* in CSV, where an interval has its time */
	bool is_fine;		/* two decimals of a millisecond or a joule are too few */
};

/* The count or, if the event took turns, the module's estimate. */
unsigned long long counts_number(const struct pmuctl_value *value);
/* The percentage of its time in which it counted. */
double counts_coverage(const struct pmuctl_value *value);
/* Whether a value in this state may be shown as a number. */
bool counts_has_number(enum pmuctl_state state);
/* What a count is multiplied by to be in its unit, or 0 if it stays a whole number. */
double counts_scale(const struct event_list *list, size_t index, const char **unit);
uint64_t counts_elapsed(const struct counts *counts, size_t index);
void counts_print(FILE *file, const struct counts *counts, const struct counts_style *style);
/* The heading of a table of intervals. */
void counts_print_columns(FILE *file, const struct counts *counts);

#endif
