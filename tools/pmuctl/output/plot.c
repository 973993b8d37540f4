// SPDX-License-Identifier: GPL-2.0-only
/* There may be millions of numbers, so they go straight to the file, not through jansson. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/page.h"
#include "output/plot_store.h"
#include "util/memory.h"

struct plot {
	struct plot_store store;
	char *path;
	FILE *file;
};

struct plot *plot_open(const char *path)
{
	struct plot *plot = allocate(1, sizeof(*plot));

	plot->file = page_create(path);
	plot->path = copy_string(path);
	plot_store_init(&plot->store);
	return plot;
}

void plot_add(struct plot *plot, const struct plot_point *point)
{
	plot_store_add(&plot->store, point);
}

static void write_text(FILE *file, const char *key, const char *text)
{
	fprintf(file, "\"%s\":", key);
	page_write_json(file, to_json_text(text));
	fputc(',', file);
}

/* For each span, the ns since the last one and its own. */
static void write_times(FILE *file, const struct plot_store *store)
{
	uint64_t end = 0;

	fputs("\"times\":[", file);
	for (size_t i = 0; i < store->nr_spans; i++) {
		const struct span *span = &store->spans[i];

		fprintf(file, "%s%" PRIu64 ",%" PRIu64, i ? "," : "", span->begin - end,
			span->end - span->begin);
		end = span->end;
	}
	fputs("],", file);
}

/* A span of one interval has its value. One of several has their mean, least and most. */
static void write_values(FILE *file, const struct series *series, bool are_joined)
{
	fputs("\"values\":[", file);
	for (size_t i = 0; i < series->nr_cells; i++) {
		const struct cell *cell = &series->cells[i];

		fputs(i ? "," : "", file);
		if (!cell->time)
			fputs(are_joined ? "null,null,null" : "null", file);
		else if (are_joined)
			fprintf(file, "%.6g,%.6g,%.6g", cell_height(cell, series->is_amount),
				cell->low, cell->high);
		else
			fprintf(file, series->is_amount ? "%.16g" : "%.6g", cell->value);
	}
	fputs("],", file);
}

static void write_states(FILE *file, const struct series *series)
{
	fputs("\"states\":[", file);
	for (size_t i = 0; i < series->nr_cells; i++)
		fprintf(file, "%s%u", i ? "," : "", series->cells[i].states);
	fputc(']', file);
}

static void write_series(FILE *file, const struct plot_store *store)
{
	fputs("\"series\":[", file);
	for (size_t i = 0; i < store->series.nr; i++) {
		const struct series *series = store->series.items[i];

		fprintf(file, "%s{\"copy\":%u,\"isAmount\":%d,", i ? "," : "", series->copy,
			series->is_amount);
		write_text(file, "name", series->name);
		write_text(file, "part", series->part);
		write_text(file, "unit", series->unit);
		write_values(file, series, store->stride > 1);
		write_states(file, series);
		fputc('}', file);
	}
	fputc(']', file);
}

bool plot_close(struct plot *plot, const char *title, const struct words *caveats)
{
	const struct plot_store *store = &plot->store;
	FILE *file = plot->file;
	bool written;

	page_write_head(file, plot_page);
	fprintf(file, "{\"intervals\":%" PRIu64 ",\"stride\":%" PRIu64 ",\"caveats\":",
		store->nr_intervals, store->stride);
	page_write_json(file, caveats ? to_json_words(caveats) : json_array());
	fputc(',', file);
	write_text(file, "title", title);
	write_times(file, store);
	write_series(file, store);
	fputc('}', file);
	page_write_tail(file, plot_page);

	written = page_close(file, plot->path);
	plot_store_free(&plot->store);
	free(plot->path);
	free(plot);
	return written;
}
