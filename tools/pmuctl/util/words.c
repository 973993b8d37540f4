// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "util/memory.h"
#include "util/words.h"

void words_add(struct words *list, const char *word)
{
	list->words = grow(list->words, list->nr, sizeof(*list->words));
	list->words[list->nr++] = copy_string(word);
}

void words_addf(struct words *list, const char *format, ...)
{
	va_list arguments;
	char *word;

	va_start(arguments, format);
	word = vformat_string(format, arguments);
	va_end(arguments);
	words_add(list, word);
	free(word);
}

void words_split(struct words *list, const char *text)
{
	char *copy = copy_string(text), *rest = copy;

	while (rest)
		words_add(list, strsep(&rest, ","));
	free(copy);
}

bool words_have(const struct words *list, const char *word)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (!strcmp(list->words[i], word))
			return true;
	}
	return false;
}

bool words_have_any_case(const struct words *list, const char *word)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (!strcasecmp(list->words[i], word))
			return true;
	}
	return false;
}

void words_free(struct words *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->words[i]);
	free(list->words);
	*list = (struct words){};
}
