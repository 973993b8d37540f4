// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "output/columns.h"
#include "output/csv.h"
#include "util/text.h"

/* A longer cell pushes the rest of its own line along, and no other. */
#define WIDEST 64

void columns_add(struct columns *columns, const char *heading, bool is_number)
{
	columns->headings[columns->nr] = heading;
	columns->widths[columns->nr] = strlen(heading);
	columns->is_number[columns->nr++] = is_number;
}

void columns_measure(struct columns *columns, char **cells)
{
	for (size_t i = 0; i < columns->nr; i++) {
		size_t width = text_print(NULL, cells[i], "");

		if (width > columns->widths[i] && width <= WIDEST)
			columns->widths[i] = width;
		free(cells[i]);
	}
}

static void print_cell(FILE *file, const struct columns *columns, size_t at, const char *cell)
{
	const char *separator = columns->separator;

	if (at)
		fputs(separator ? separator : "  ", file);
	if (separator && columns->is_number[at])
		csv_print_cell(file, cell, separator);
	else if (separator)
		csv_print_name(file, cell, separator);
	else if (columns->is_number[at])
		fprintf(file, "%*s", (int)columns->widths[at], cell);
	else
		text_print_padded(file, cell, at + 1 < columns->nr ? columns->widths[at] : 0);
}

void columns_print(FILE *file, const struct columns *columns, char **cells)
{
	fputs(columns->separator ? "" : "  ", file);
	for (size_t i = 0; i < columns->nr; i++) {
		print_cell(file, columns, i, cells[i]);
		free(cells[i]);
	}
	fputc('\n', file);
}

void columns_print_headings(FILE *file, const struct columns *columns)
{
	fputs(columns->separator ? "" : "# ", file);
	for (size_t i = 0; i < columns->nr; i++)
		print_cell(file, columns, i, columns->headings[i]);
	fputc('\n', file);
}
