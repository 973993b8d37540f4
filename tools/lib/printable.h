/* SPDX-License-Identifier: MIT */
/* Which characters of a name may reach a terminal, in the library and the utility alike. */
#ifndef LIBPMUCTL_PRINTABLE_H
#define LIBPMUCTL_PRINTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool is_printable(uint32_t code)
{
	/* Controls; line separators and changes of direction; surrogates; what is too high. */
	static const uint32_t unfit[][2] = {
		{ 0, 0x1f }, { 0x7f, 0x9f }, { 0x2028, 0x202e }, { 0x2066, 0x2069 },
		{ 0xd800, 0xdfff }, { 0x110000, UINT32_MAX },
	};

	for (size_t i = 0; i < sizeof(unfit) / sizeof(unfit[0]); i++) {
		if (code >= unfit[i][0] && code <= unfit[i][1])
			return false;
	}
	return true;
}

/* Of the first character; 0 if it must be escaped. */
static inline size_t printable_length(const char *string)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *text = (const unsigned char *)string;
	size_t length = 0;
	uint32_t code;

	if (text[0] < 0x80)
		return text[0] >= ' ' && text[0] <= '~';
	while (text[0] & 0x80 >> length)
		length++;
	if (length == 1 || length > 4)
		return 0;
	code = text[0] & 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if (text[i] >> 6 != 2)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code >= lowest[length] && is_printable(code) ? length : 0;
}

#endif
