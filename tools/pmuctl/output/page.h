/* SPDX-License-Identifier: GPL-2.0-only */
/* Self-contained HTML pages. The build makes NAME_page of pages/NAME.html and what it links. */
#ifndef PMUCTL_OUTPUT_PAGE_H
#define PMUCTL_OUTPUT_PAGE_H

#include "output/json.h"

extern const char flamegraph_page[];

/* These end the program if the file cannot be written, or is a recording. "-" is stdout. */
FILE *page_create(const char *path);
void page_finish(FILE *file, const char *path);

/* Puts the data where the page says @DATA@, and releases it. */
void page_write(FILE *file, const char *page, json_t *data);

#endif
