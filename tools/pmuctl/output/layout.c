// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "output/layout.h"
#include "util/message.h"

uint64_t layout_total(const struct layout *layout, const struct event_profile *event)
{
	return layout->is_relative ? event->weight : event->total_weight;
}

static uint64_t least_weight(const struct layout *layout, const struct table *table,
			     double percent)
{
	long double least = (long double)layout_total(layout, table->event) * percent / 100;
	uint64_t whole = least < 0x1p63 ? (uint64_t)least : INT64_MAX;

	/* Up, but not for the error in a percentage such as 0.1. */
	return whole + (least - whole > 0.000001);
}

size_t layout_nr_rows(const struct layout *layout, const struct table *table)
{
	uint64_t least = least_weight(layout, table, layout->row_limit);
	size_t nr = 0;

	while (nr < table->nr && table_weight(table, table->rows[nr]) >= least)
		nr++;
	return layout->max_rows && layout->max_rows < nr ? layout->max_rows : nr;
}

void layout_init_forest(const struct layout *layout, struct forest *forest,
			const struct table *table)
{
	forest_init(forest, table, layout->order,
		    least_weight(layout, table, layout->branch_limit));
}

double layout_parse_percent(const char *option, const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || !(percent >= 0 && percent <= 100) || end[strspn(end, "% ")])
		fail("bad percentage '%s' for %s; give a number from 0 to 100, such as 0.5", text,
		     option);
	return percent;
}
