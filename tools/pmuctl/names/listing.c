// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "names/listing.h"
#include "util/memory.h"
#include "util/text.h"

/* And so the longest line. */
#define BLOCK_SIZE (128 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static int digit_value(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	digit |= 'a' - 'A';
	return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

static char *skip_blanks(char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

/* strtoull() takes signs, and several times as long. */
bool listing_take_number(char **text, uint64_t *number)
{
	char *digits = *text, *at;
	uint64_t sum = 0;
	int value;

	if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X'))
		digits += 2;
	for (at = digits; (value = digit_value(*at)) >= 0; at++) {
		if (sum >> 60)
			return false;
		sum = sum << 4 | value;
	}
	*number = sum;
	*text = skip_blanks(at);
	return at > digits && *text > at;
}

static void add_line(struct symbols *symbols, char *line, char *end)
{
	uint64_t start, size;

	while (end > line && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	if (text_starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	line = skip_blanks(line);
	if (listing_take_number(&line, &start) && listing_take_number(&line, &size) && *line &&
	    size <= UINT64_MAX - start)
		symbols_add(symbols, start, size, SYMBOL_GLOBAL, line);
}

uint64_t listing_read(struct symbols *symbols, int fd, uint64_t offset, uint64_t limit)
{
	char *block = allocate(1, BLOCK_SIZE + 1);
	bool overlong = false;

	while (offset < limit) {
		ssize_t got = TEMP_FAILURE_RETRY(pread(fd, block, MIN(BLOCK_SIZE, limit - offset),
						       (off_t)offset));
		char *line = block, *end;

		if (got <= 0)
			break;
		for (; (end = memchr(line, '\n', block + got - line)); line = end + 1) {
			if (!overlong)
				add_line(symbols, line, end);
			overlong = false;
		}
		if (got < BLOCK_SIZE) {
			if (!overlong)
				add_line(symbols, line, block + got);
			offset += line - block;
			break;
		}
		overlong = line == block;
		offset += overlong ? got : line - block;
	}
	free(block);
	return offset;
}

char *listing_format(const struct symbols *symbols, uint64_t base, size_t *size)
{
	char *text = NULL;
	FILE *stream = check_memory(open_memstream(&text, size));

	for (size_t i = 0; i < symbols->spans.nr; i++) {
		const struct span *span = &symbols->spans.spans[i];

		fprintf(stream, "%" PRIx64 " %" PRIx64 " %s\n", span->start - base,
			span->end - span->start, symbols_name(symbols, span));
	}
	return check_memory(fclose(stream) ? NULL : text);
}
