/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_TEXT_H
#define PMUCTL_UTIL_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static inline bool text_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/*
 * Prints a name that may hold any bytes. Control characters, invalid UTF-8 and
 * the characters in special become \xNN. Returns the width in characters; with
 * no file, it only measures.
 */
size_t text_print(FILE *file, const char *text, const char *special);
/* The same as a string, to free. */
char *text_escape(const char *text, const char *special);
/* The reverse: each \xNN becomes its byte. To free. */
char *text_unescape(const char *text);
/* Pads it with spaces to the width. */
void text_print_padded(FILE *file, const char *text, size_t width);

/*
 * Reads digits and the blanks around them, and moves *text past them. Fails if
 * there are none, or if they exceed max.
 */
bool text_take_number(const char **text, uint64_t max, uint64_t *number);
/* The whole of the text must be a number from 1 to max. */
bool text_to_count(const char *text, uint64_t max, uint64_t *number);

#endif
