/* SPDX-License-Identifier: GPL-2.0-only */
/* Symbols as lines of "START SIZE NAME" in hexadecimal, which is how JITs write them. */
#ifndef PMUCTL_NAMES_LISTING_H
#define PMUCTL_NAMES_LISTING_H

#include "names/symbols.h"

/*
 * Adds the lines from an offset on, up to a limit, and passes over bad ones. Returns the offset
 * after the last newline, since the line after that may be unfinished.
 */
uint64_t listing_read(struct symbols *symbols, int fd, uint64_t offset, uint64_t limit);
/* With starts counted from base; to free. */
char *listing_format(const struct symbols *symbols, uint64_t base, size_t *size);
/* Reads hexadecimal digits, with or without 0x, and the blanks after them, which must be there. */
bool listing_take_number(char **text, uint64_t *number);

#endif
