// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "regions/text.h"

static bool is_printable(uint32_t code)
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
static size_t length_of(const unsigned char *text)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = 0;
	uint32_t code;

	while (text[0] & 0x80 >> length)
		length++;
	if (!length)
		return is_printable(text[0]);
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

static bool looks_like_formula(const char *text)
{
	text += strspn(text, " ");
	return *text && strchr("=+-@", *text);
}

static void print_character(FILE *file, const char *at, size_t length, enum pmuctl_dialect dialect)
{
	if (dialect == PMUCTL_JSON && (!length || *at == '"' || *at == '\\'))
		fputc('\\', file);
	if (dialect == PMUCTL_CSV && *at == '"')
		fputc('"', file);
	if (length)
		fwrite(at, 1, length, file);
	else
		fprintf(file, "\\x%02x", (unsigned char)*at);
}

size_t pmuctl_text_print(FILE *file, const char *text, enum pmuctl_dialect dialect)
{
	bool is_quoted = dialect == PMUCTL_JSON || (dialect == PMUCTL_CSV && strpbrk(text, ",;\""));
	bool is_formula = dialect == PMUCTL_CSV && looks_like_formula(text);
	size_t width = 0;

	if (is_quoted)
		fputc('"', file);
	for (const char *at = text; *at;) {
		size_t length = at == text && is_formula ? 0 : length_of((const unsigned char *)at);

		if (file)
			print_character(file, at, length, dialect);
		at += length ?: 1;
		width += length ? 1 : strlen("\\xNN");
	}
	if (is_quoted)
		fputc('"', file);
	return width;
}

void pmuctl_tell(const char *before, const char *text, const char *format, ...)
{
	va_list arguments;

	flockfile(stderr);
	fprintf(stderr, "pmuctl: %s", before);
	pmuctl_text_print(stderr, text, PMUCTL_PLAIN);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	funlockfile(stderr);
}
