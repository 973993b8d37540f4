// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "output/shares.h"
#include "util/text.h"

#define COMMAND_HEADING	"Command"
#define OBJECT_HEADING	"Shared Object"

static const char *object_of(const struct location *location)
{
	return location->object ? location->object->name : "[unknown]";
}

static void widen(size_t *width, const char *text)
{
	size_t needed = text_print(NULL, text, "");

	if (needed > *width)
		*width = needed;
}

void shares_print_table(FILE *file, const struct profile_table *table)
{
	size_t command_width = strlen(COMMAND_HEADING), object_width = strlen(OBJECT_HEADING);

	for (size_t i = 0; i < table->rows.nr; i++) {
		const struct profile_row *row = table->rows.items[i];

		widen(&command_width, row->location.command);
		widen(&object_width, object_of(&row->location));
	}

	fprintf(file, "# Samples: %" PRIu64 " of event '", table->nr_samples);
	text_print(file, table->event, "");
	fprintf(file, "'\n# Lost samples: %" PRIu64 "\n# Event count: %" PRIu64 "\n#\n",
		table->nr_lost, table->weight);
	fprintf(file, "# Overhead   Samples  %-*s  %-*s  Symbol\n", (int)command_width,
		COMMAND_HEADING, (int)object_width, OBJECT_HEADING);

	for (size_t i = 0; i < table->rows.nr; i++) {
		const struct profile_row *row = table->rows.items[i];
		const struct location *location = &row->location;
		double share = table->weight ? (double)row->weight / (double)table->weight : 0;

		fprintf(file, "%9.2f%% %9" PRIu64 "  ", 100 * share, row->nr_samples);
		text_print_padded(file, location->command, command_width + 2);
		text_print_padded(file, object_of(location), object_width + 2);
		fputs(location->in_kernel ? "[k] " : "[.] ", file);
		if (location->symbol)
			text_print(file, location->symbol->name, "");
		else
			fprintf(file, "0x%016" PRIx64, location->place);
		fputc('\n', file);
	}
}

void shares_print_folded(FILE *file, const struct profile_table *table)
{
	for (size_t i = 0; i < table->rows.nr; i++) {
		const struct profile_row *row = table->rows.items[i];
		const struct location *location = &row->location;

		text_print(file, location->command, ";");
		fputc(';', file);
		if (location->symbol) {
			text_print(file, location->symbol->name, ";");
		} else {
			text_print(file, object_of(location), ";");
			fprintf(file, "+0x%" PRIx64, location->place);
		}
		fprintf(file, " %" PRIu64 "\n", row->weight);
	}
}
