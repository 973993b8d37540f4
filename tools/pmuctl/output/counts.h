/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints counts as perf stat does. */
#ifndef PMUCTL_OUTPUT_COUNTS_H
#define PMUCTL_OUTPUT_COUNTS_H

#include <stdint.h>
#include <stdio.h>

#include "events/list.h"

struct counts {
	const struct event_list *list;
	const struct pmuctl_value *values;
	uint64_t elapsed;	/* ns */
};

/* The count or, if the event took turns, the module's estimate. */
unsigned long long counts_number(const struct pmuctl_value *value);
/* The percentage of its time in which it counted. */
double counts_coverage(const struct pmuctl_value *value);
void counts_print_table(FILE *file, const struct counts *counts);
void counts_print_csv(FILE *file, const struct counts *counts, const char *separator);

#endif
