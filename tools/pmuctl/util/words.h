/* SPDX-License-Identifier: GPL-2.0-only */
/* A list of strings, which it owns. */
#ifndef PMUCTL_UTIL_WORDS_H
#define PMUCTL_UTIL_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "util/message.h"

struct words {
	char **words;
	size_t nr;
};

void words_add(struct words *list, const char *word);
PRINTF_LIKE(2) void words_addf(struct words *list, const char *format, ...);
/* Adds what stands between the commas, even where that is nothing. */
void words_split(struct words *list, const char *text);
bool words_have(const struct words *list, const char *word);
bool words_have_any_case(const struct words *list, const char *word);
void words_free(struct words *list);

#endif
