/* SPDX-License-Identifier: GPL-2.0-only */
/* Self-contained HTML pages. The build makes NAME_page of pages/NAME.html and what it links. */
#ifndef PMUCTL_OUTPUT_PAGE_H
#define PMUCTL_OUTPUT_PAGE_H

#include <stdbool.h>

#include "output/json.h"

extern const char flamegraph_page[], plot_page[];

/*
 * Ends the program if the file cannot be written, or is a recording. "-" is stdout.
 * The file keeps what it holds until the page is written.
 */
FILE *page_create(const char *path);
/* Says why, and returns false, if any of it was not written. */
bool page_close(FILE *file, const char *path);
/* The same, but that ends the program. */
void page_finish(FILE *file, const char *path);

/* Puts the data where the page says @DATA@, and releases it. */
void page_write(FILE *file, const char *page, json_t *data);
/* The same in steps. Between them, anything but text may be printed directly. */
void page_write_head(FILE *file, const char *page);
void page_write_json(FILE *file, json_t *value);
void page_write_tail(FILE *file, const char *page);

#endif
