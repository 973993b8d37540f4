// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "live/view.h"
#include "util/memory.h"
#include "util/text.h"

static const struct keys usual_keys[] = {
	{ { SORT_DSO, SORT_SYM }, 2 },
	{ { SORT_COMM, SORT_DSO, SORT_SYM }, 3 },
	{ { SORT_COMM }, 1 },
	{ { SORT_PID }, 1 },
	{ { SORT_TID }, 1 },
	{ { SORT_DSO }, 1 },
	{ { SORT_CPU }, 1 },
};

static bool are_same(const struct keys *a, const struct keys *b)
{
	return a->nr == b->nr && !memcmp(a->order, b->order, a->nr * sizeof(*a->order));
}

void view_next_sort(struct view *view, int step)
{
	const struct keys *choices[ARRAY_SIZE(usual_keys) + 1] = { &view->first_keys };
	int nr = 1, present = 0;

	for (size_t i = 0; i < ARRAY_SIZE(usual_keys); i++) {
		if (are_same(&usual_keys[i], &view->first_keys))
			continue;
		if (are_same(&usual_keys[i], &view->keys))
			present = nr;
		choices[nr++] = &usual_keys[i];
	}
	view->keys = *choices[(present + nr + step) % nr];
}

static bool passes(const struct view *view, const struct row *row)
{
	bool found = !*view->filter;

	for (size_t i = 0; !found && i < view->keys.nr; i++) {
		char *cell = table_cell(row, view->keys.order[i]);
		char *shown = text_escape(cell, "");

		found = strcasestr(shown, view->filter);
		free(shown);
		free(cell);
	}
	return found;
}

void view_update(struct view *view)
{
	view_free(view);
	view->sum = window_sum(&view->feed->window, view->event);
	table_make(&view->table, &view->sum, &view->keys, view->children);

	view->rows = allocate(view->table.nr, sizeof(struct row *));
	view->nr_rows = 0;
	view->weight = 0;
	for (size_t i = 0; i < view->table.nr; i++) {
		struct row *row = view->table.rows[i];

		if (!passes(view, row))
			continue;
		view->weight += row->self;
		if (view->nr_rows < view->max_rows)
			view->rows[view->nr_rows++] = row;
	}
}

void view_free(struct view *view)
{
	if (!view->rows)
		return;
	free(view->rows);
	table_free(&view->table);
	pool_free(&view->sum.stacks);
	view->rows = NULL;
}
