// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "events/words.h"

const char *pmuctl_after(const char *name, const char *prefix)
{
	for (; *prefix; name++, prefix++) {
		if (pmuctl_fold(*name) != pmuctl_fold(*prefix))
			return NULL;
	}
	return name;
}

bool pmuctl_same_name(const char *a, const char *b)
{
	const char *rest = pmuctl_after(a, b);

	return rest && !*rest;
}

bool pmuctl_is_among(const char *name, const char *choices)
{
	while (*choices) {
		size_t length = strcspn(choices, " *"), i = 0;

		while (i < length && pmuctl_fold(name[i]) == pmuctl_fold(choices[i]))
			i++;
		if (i == length && (choices[i] == '*' || !name[i]))
			return true;
		choices += length + strspn(choices + length, " *");
	}
	return false;
}

static unsigned int digit_of(char letter)
{
	static const char digits[] = "0123456789abcdef";

	return strchrnul(digits, pmuctl_lower(letter)) - digits;
}

const char *pmuctl_read_digits(const char *text, unsigned int base, uint64_t *number)
{
	const char *at = text;

	for (*number = 0; digit_of(*at) < base; at++) {
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit_of(*at), number))
			return NULL;
	}
	return at > text ? at : NULL;
}

const char *pmuctl_read_number(const char *text, uint64_t *number)
{
	const char *digits = pmuctl_after(text, "0x");

	return pmuctl_read_digits(digits ? digits : text, digits ? 16 : 10, number);
}

const char *pmuctl_word_copy(char buffer[PMUCTL_WORD_SIZE], const char *text,
			     struct pmuctl_word word)
{
	size_t length = MIN(word.length, PMUCTL_WORD_SIZE - 1);

	memcpy(buffer, text + word.start, length);
	buffer[length] = '\0';
	return buffer;
}

void *pmuctl_grow(void *array, size_t nr, size_t size)
{
	return nr & (nr - 1) ? array : reallocarray(array, nr ? 2 * nr : 1, size);
}
