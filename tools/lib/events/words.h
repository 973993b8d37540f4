/* SPDX-License-Identifier: MIT */
/* Names and numbers, read the same in any locale. */
#ifndef LIBPMUCTL_EVENTS_WORDS_H
#define LIBPMUCTL_EVENTS_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PMUCTL_BLANKS		" \t\r\n"
#define PMUCTL_NR(array)	(sizeof(array) / sizeof((array)[0]))
/* No event, term or PMU has a longer name, with its terminator. */
#define PMUCTL_WORD_SIZE	256

/* A part of a longer text. */
struct pmuctl_word {
	size_t start;
	size_t length;
};

static inline char pmuctl_lower(char letter)
{
	return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Names are the same in any letter case, and with ':' or '.' between their parts. */
static inline char pmuctl_fold(char letter)
{
	return (char)(letter == ':' ? '.' : pmuctl_lower(letter));
}

bool pmuctl_same_name(const char *a, const char *b);
/* What follows the prefix, or NULL if name does not begin with it. */
const char *pmuctl_after(const char *name, const char *prefix);
/* choices has spaces between its names. One that ends in '*' is a prefix. */
bool pmuctl_is_among(const char *name, const char *choices);
/* Decimal, or hexadecimal after 0x. Returns the end, or NULL if there is none or it overflows. */
const char *pmuctl_read_number(const char *text, uint64_t *number);
const char *pmuctl_read_digits(const char *text, unsigned int base, uint64_t *number);
/* Returns buffer. The word is cut if it does not fit. */
const char *pmuctl_word_copy(char buffer[PMUCTL_WORD_SIZE], const char *text,
			     struct pmuctl_word word);
/* Room for one more in an array of nr that only this has sized; or NULL, and array stays. */
void *pmuctl_grow(void *array, size_t nr, size_t size);

#endif
