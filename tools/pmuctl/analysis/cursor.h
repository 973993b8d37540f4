/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads untrusted bytes. Past their end it gives zeros, and remembers. */
#ifndef PMUCTL_ANALYSIS_CURSOR_H
#define PMUCTL_ANALYSIS_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const char *at;
	size_t left;
	bool overrun;
};

/* Splits off the next size bytes. */
static inline struct cursor cursor_split(struct cursor *cursor, uint64_t size)
{
	struct cursor part = { cursor->at, size, cursor->overrun };

	if (size > cursor->left) {
		*cursor = (struct cursor){ cursor->at, 0, true };
		return *cursor;
	}
	if (size)	/* an empty one may be NULL */
		cursor->at += size;
	cursor->left -= size;
	return part;
}

static inline void cursor_copy(struct cursor *cursor, void *to, size_t size)
{
	struct cursor part = cursor_split(cursor, size);

	if (part.overrun)
		memset(to, 0, size);
	else
		memcpy(to, part.at, size);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t number;

	cursor_copy(cursor, &number, sizeof(number));
	return number;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t number;

	cursor_copy(cursor, &number, sizeof(number));
	return number;
}

/* The string at the cursor, or NULL if it does not end in time. */
static inline const char *cursor_string(const struct cursor *cursor)
{
	return cursor->left && memchr(cursor->at, '\0', cursor->left) ? cursor->at : NULL;
}

#endif
