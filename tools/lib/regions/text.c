// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "printable.h"
#include "regions/text.h"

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
		size_t length = at == text && is_formula ? 0 : printable_length(at);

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
