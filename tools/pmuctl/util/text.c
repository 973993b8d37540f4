// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "printable.h"
#include "util/memory.h"
#include "util/text.h"

size_t text_print(FILE *file, const char *text, const char *special)
{
	size_t width = 0;

	while (*text) {
		size_t length = printable_length(text);

		if (length && !strchr(special, *text)) {
			if (file)
				fwrite(text, 1, length, file);
			text += length;
			width++;
		} else {
			if (file)
				fprintf(file, "\\x%02x", (unsigned char)*text);
			text++;
			width += strlen("\\xNN");
		}
	}
	return width;
}

static bool is_plain(const char *text, const char *special)
{
	while (*text >= ' ' && *text <= '~' && !strchr(special, *text))
		text++;
	return !*text;
}

char *text_escape(const char *text, const char *special)
{
	char *escaped;
	size_t size;
	FILE *file;

	if (is_plain(text, special))
		return copy_string(text);
	file = check_memory(open_memstream(&escaped, &size));
	text_print(file, text, special);
	return check_memory(fclose(file) ? NULL : escaped);
}

char *text_unescape(const char *text)
{
	char *raw = copy_string(text), *end = raw;

	for (; *text; text++) {
		*end++ = *text;
		if (text[0] == '\\' && text[1] == 'x' && isxdigit((unsigned char)text[2]) &&
		    isxdigit((unsigned char)text[3])) {
			end[-1] = (char)strtoul((char[]){ text[2], text[3], 0 }, NULL, 16);
			text += 3;
		}
	}
	*end = '\0';
	return raw;
}

void text_print_padded(FILE *file, const char *text, size_t width)
{
	for (size_t printed = text_print(file, text, ""); printed < width; printed++)
		fputc(' ', file);
}

bool text_take_number(const char **text, uint64_t max, uint64_t *number)
{
	const char *digits = *text + strspn(*text, " \t\r\n");
	char *end;

	if (!isdigit((unsigned char)*digits))
		return false;
	errno = 0;
	*number = strtoull(digits, &end, 10);
	*text = end + strspn(end, " \t\r\n");
	return !errno && *number <= max;
}

bool text_to_count(const char *text, uint64_t max, uint64_t *number)
{
	return text_take_number(&text, max, number) && !*text && *number;
}
