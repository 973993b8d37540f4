// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "output/csv.h"
#include "util/memory.h"
#include "util/text.h"

/* A quotation mark becomes \x22, so none needs doubling. */
void csv_print_cell(FILE *file, const char *cell, const char *separator)
{
	char *text = text_escape(cell, "\"");

	fprintf(file, strstr(text, separator) ? "\"%s\"" : "%s", text);
	free(text);
}

void csv_print_name(FILE *file, const char *name, const char *separator)
{
	char *harmless = NULL;

	if (*name && strchr("=+-@#", name[strspn(name, " ")]))
		harmless = format_string("\\x%02x%s", *name, name + 1);
	csv_print_cell(file, harmless ? harmless : name, separator);
	free(harmless);
}

const char *csv_parse_separator(const char *text)
{
	if (!*text)
		fail("the separator is empty; give one, such as a comma");
	return strcmp(text, "\\t") ? text : "\t";
}
