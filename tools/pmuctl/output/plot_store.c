// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <libpmuctl/self.h>

#include "output/plot_store.h"
#include "util/memory.h"

/* 64 MiB of them, and as much as a browser reads in about a second. */
#define MAX_CELLS	(1 << 21)
#define LEAST_SPANS	64

void plot_store_init(struct plot_store *store)
{
	*store = (struct plot_store){ .series = { offsetof(struct series, key) }, .stride = 1 };
}

double cell_height(const struct cell *cell, bool is_amount)
{
	return is_amount ? cell->value * 1e9 / (double)cell->time : cell->value;
}

static void join_cells(struct cell *cell, const struct cell *next, bool is_amount)
{
	cell->states |= next->states;
	if (!next->time)
		return;
	cell->low = cell->time ? fminf(cell->low, next->low) : next->low;
	cell->high = cell->time ? fmaxf(cell->high, next->high) : next->high;
	cell->time += next->time;
	if (is_amount)
		cell->value += next->value;
	else
		cell->value += (next->value - cell->value) *
			       ((double)next->time / (double)cell->time);
}

static void halve_series(struct series *series)
{
	for (size_t i = 0; i < series->nr_cells; i++) {
		if (i % 2)
			join_cells(&series->cells[i / 2], &series->cells[i], series->is_amount);
		else
			series->cells[i / 2] = series->cells[i];
	}
	series->nr_cells = howmany(series->nr_cells, 2);
}

static void halve(struct plot_store *store)
{
	for (size_t i = 0; i < store->series.nr; i++)
		halve_series(store->series.items[i]);
	for (size_t i = 0; i < store->nr_spans; i++) {
		struct span *joint = &store->spans[i / 2], span = store->spans[i];

		if (i % 2) {
			span.begin = joint->begin;
			span.nr_intervals += joint->nr_intervals;
		}
		*joint = span;
	}
	store->nr_spans = howmany(store->nr_spans, 2);
	store->stride *= 2;
}

static bool needs_span(const struct plot_store *store)
{
	return !store->nr_spans || store->spans[store->nr_spans - 1].nr_intervals == store->stride;
}

static void begin_interval(struct plot_store *store, uint64_t begin, uint64_t end)
{
	/* The spans take about the room of one more series. */
	size_t max_spans = MAX(MAX_CELLS / (store->series.nr + 1), LEAST_SPANS);
	struct span *last;

	if (begin < store->end)
		store->shift += store->end;
	store->begin = begin;
	store->end = end;
	store->nr_intervals++;

	while (needs_span(store) && store->nr_spans >= max_spans)
		halve(store);
	if (needs_span(store)) {
		store->spans = grow(store->spans, store->nr_spans, sizeof(*store->spans));
		store->spans[store->nr_spans++] = (struct span){ store->shift + begin };
	}
	last = &store->spans[store->nr_spans - 1];
	last->end = store->shift + end;
	last->nr_intervals++;
}

/* The first of that name, part and unit that has no point in this interval yet. */
static struct series *find_series(struct plot_store *store, const struct plot_point *point)
{
	const char *part = point->part ? point->part : "", *unit = point->unit ? point->unit : "";
	size_t part_at = strlen(point->name) + 1, unit_at = part_at + strlen(part) + 1;
	size_t copy_at = unit_at + strlen(unit) + 1;
	unsigned int copy = 0;
	char *key = allocate(copy_at + sizeof(copy), 1);
	struct series *series;

	memcpy(key, point->name, part_at);
	memcpy(key + part_at, part, unit_at - part_at);
	memcpy(key + unit_at, unit, copy_at - unit_at);
	for (;; copy++) {
		memcpy(key + copy_at, &copy, sizeof(copy));
		series = pool_get(&store->series, key, copy_at + sizeof(copy));
		if (series->last_interval != store->nr_intervals)
			break;
	}
	free(key);

	series->last_interval = store->nr_intervals;
	series->copy = copy;
	series->is_amount = point->is_amount;
	series->name = series->key;
	series->part = series->key + part_at;
	series->unit = series->key + unit_at;
	return series;
}

static struct cell cell_of(const struct plot_point *point)
{
	bool is_known = point->state && point->state <= PMUCTL_STATE_EVICTED;
	enum pmuctl_state state = is_known ? point->state : PMUCTL_STATE_SPOILED;
	struct cell cell = { point->value, point->end - point->begin, .states = 1 << state };

	if (pmuctl_state_worst(state, PMUCTL_STATE_INCOMPLETE) != PMUCTL_STATE_INCOMPLETE)
		return (struct cell){ .states = cell.states };
	cell.low = (float)cell_height(&cell, point->is_amount);
	cell.high = cell.low;
	return isfinite(cell.low) ? cell : (struct cell){ .states = CELL_UNDEFINED };
}

void plot_store_add(struct plot_store *store, const struct plot_point *point)
{
	struct series *series;
	struct cell cell;

	if (point->end <= point->begin)
		return;
	if (point->begin != store->begin || point->end != store->end)
		begin_interval(store, point->begin, point->end);
	series = find_series(store, point);
	while (series->nr_cells < store->nr_spans) {
		series->cells = grow(series->cells, series->nr_cells, sizeof(cell));
		series->cells[series->nr_cells++] = (struct cell){};
	}
	cell = cell_of(point);
	join_cells(&series->cells[store->nr_spans - 1], &cell, series->is_amount);
}

void plot_store_free(struct plot_store *store)
{
	for (size_t i = 0; i < store->series.nr; i++)
		free(((struct series *)store->series.items[i])->cells);
	pool_free(&store->series);
	free(store->spans);
}
