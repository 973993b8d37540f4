// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>

#include "stat/chart.h"
#include "util/memory.h"

/* Or NULL, for a chart with one line. To free. */
static char *name_part(const struct counts *counts, const struct counts_row *row, size_t index)
{
	const char *cgroup = counts->list->labels[index].cgroup;

	if (counts->split == SPLIT_THREAD)
		return format_string("%s-%d", row->name, row->number);
	if (counts->split == SPLIT_NONE)
		return copy_string(cgroup);
	return format_string("%s%s%s", row->name, cgroup ? " " : "", cgroup ? cgroup : "");
}

static void add_point(struct plot *plot, const struct counts *counts, const struct counts_row *row,
		      size_t index, struct plot_point *point)
{
	char *part;

	if (!row->nr_cpus[index])
		return;
	part = name_part(counts, row, index);
	point->part = part;
	point->end = counts->time;
	if (!counts_has_number(point->state))
		point->value = NAN;
	plot_add(plot, point);
	free(part);
}

static void add_row(struct plot *plot, const struct counts *counts, const struct counts_row *row,
		    uint64_t begin)
{
	for (size_t i = 0; i < row->nr_metrics; i++) {
		const struct counts_metric *metric = &row->metrics[i];

		add_point(plot, counts, row, metric->event, &(struct plot_point){
			.name = metric->name, .unit = metric->unit, .begin = begin,
			.value = metric->value, .state = metric->state,
		});
	}
	for (size_t i = 0; i < counts->list->nr; i++) {
		struct plot_point point = {
			.name = counts->list->labels[i].name, .begin = begin, .is_amount = true,
			.state = row->values[i].state,
		};
		double scale = counts_scale(counts->list, i, &point.unit);

		point.value = (double)counts_number(&row->values[i]) * (scale > 0 ? scale : 1);
		add_point(plot, counts, row, i, &point);
	}
}

void chart_add_interval(struct plot *plot, const struct counts *counts, uint64_t begin)
{
	for (size_t i = 0; i < counts->nr_rows; i++)
		add_row(plot, counts, counts->rows[i], begin);
}
