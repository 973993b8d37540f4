/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_REGIONS_TEXT_H
#define LIBPMUCTL_REGIONS_TEXT_H

#include <stdio.h>

/*
 * Bytes that are not UTF-8, or that would steer a terminal, become \xNN, as in the
 * utility. CSV and JSON come quoted.
 */
enum pmuctl_dialect { PMUCTL_PLAIN, PMUCTL_CSV, PMUCTL_JSON };

/* Returns the number of characters of plain text. file may be NULL to get just that. */
size_t pmuctl_text_print(FILE *file, const char *text, enum pmuctl_dialect dialect);

/* A line on standard error: the user's text between two of ours. */
__attribute__((format(printf, 3, 4)))
void pmuctl_tell(const char *before, const char *text, const char *format, ...);

#endif
