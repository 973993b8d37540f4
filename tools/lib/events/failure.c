// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "events/failure.h"

/* How much of the text is shown on each side of a mistake, and of the mistake. */
#define CONTEXT		24
#define MOST_MARKED	64
#define FAILURE_SIZE	1024

static __thread char failure[FAILURE_SIZE];

const char *pmuctl_failure(void)
{
	return failure;
}

void pmuctl_note_failure(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(failure, sizeof(failure), format, arguments);
	va_end(arguments);
}

static bool is_within_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static size_t character_start(const char *text, size_t at)
{
	while (at && is_within_character(text[at]))
		at--;
	return at;
}

void pmuctl_note_place(const char *text, struct pmuctl_word word)
{
	size_t length = strlen(text), end = word.start + MIN(word.length, MOST_MARKED), column = 1;
	size_t from = character_start(text, word.start - MIN(word.start, CONTEXT));
	size_t to = MAX(end, character_start(text, MIN(end + CONTEXT, length)));
	char before[FAILURE_SIZE], *step;

	if (word.length == length)
		return;
	for (size_t i = 0; i < word.start; i++)
		column += !is_within_character(text[i]);
	memcpy(before, failure, sizeof(before));
	step = strrchr(before, ';');
	if (step)
		*step++ = '\0';
	pmuctl_note_failure("%s (column %zu: %s%.*s>>%.*s<<%.*s%s);%s", before, column,
			    from ? "..." : "", (int)(word.start - from), text + from,
			    (int)(end - word.start), text + word.start, (int)(to - end), text + end,
			    to < length ? "..." : "", step ? step : "");
}
