/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_REGIONS_SUMMARY_H
#define LIBPMUCTL_REGIONS_SUMMARY_H

#include <stdio.h>

#include "regions/book.h"

enum pmuctl_line_kind { PMUCTL_LINE_THREAD, PMUCTL_LINE_SUM, PMUCTL_LINE_LEAST, PMUCTL_LINE_MOST };

struct pmuctl_line {
	const char *region;
	enum pmuctl_line_kind kind;
	const struct pmuctl_book *thread;	/* for PMUCTL_LINE_THREAD */
	uint64_t calls;
	uint64_t nr_open;	/* calls that have not ended */
	struct pmuctl_value values[];
};

struct pmuctl_summary {
	const struct pmuctl_events *events;
	uint32_t nr_events;
	struct pmuctl_line **lines;	/* by region, kind and thread */
	size_t nr_lines;
};

/* own is the caller's book, or NULL. The books must outlive the summary. */
int pmuctl_summary_make(struct pmuctl_summary *summary, const struct pmuctl_events *events,
			struct pmuctl_book *books, const struct pmuctl_book *own);
void pmuctl_summary_free(struct pmuctl_summary *summary);

const char *pmuctl_line_kind_text(enum pmuctl_line_kind kind);
/* What to show in place of the number, or NULL if that may be shown. */
const char *pmuctl_summary_placeholder(const struct pmuctl_value *value);

/* None of these depends on the locale. */
int pmuctl_summary_print_table(FILE *file, const struct pmuctl_summary *summary);
int pmuctl_summary_print_csv(FILE *file, const struct pmuctl_summary *summary);
int pmuctl_summary_print_json(FILE *file, const struct pmuctl_summary *summary);

#endif
