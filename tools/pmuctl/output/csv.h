/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_OUTPUT_CSV_H
#define PMUCTL_OUTPUT_CSV_H

#include <stdio.h>

/* Any bytes; a cell that has the separator is quoted. */
void csv_print_cell(FILE *file, const char *cell, const char *separator);
/* The same for a name, which a spreadsheet must not take for a formula. */
void csv_print_name(FILE *file, const char *name, const char *separator);
/* Returns an option's value, with \t as a tab. A bad one ends the program. */
const char *csv_parse_separator(const char *text);

#endif
