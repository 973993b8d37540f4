// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "events/names.h"
#include "output/count_line.h"
#include "output/ratio.h"
#include "util/text.h"

#define CGROUP_WIDTH 16

unsigned long long counts_number(const struct pmuctl_value *value)
{
	return value->time_running < value->time_enabled ? value->estimate : value->count;
}

/* Rounding never makes an estimate look exact, or a short turn look like none. */
double counts_coverage(const struct pmuctl_value *value)
{
	double coverage;

	if (value->time_running >= value->time_enabled)
		return 100;
	if (!value->time_running)
		return 0;
	coverage = 100 * (double)value->time_running / (double)value->time_enabled;
	return MIN(MAX(coverage, 0.01), 99.99);
}

bool counts_has_number(enum pmuctl_state state)
{
	return state == PMUCTL_STATE_EXACT || state == PMUCTL_STATE_SCALED ||
	       state == PMUCTL_STATE_INCOMPLETE;
}

double counts_scale(const struct event_list *list, size_t index, const char **unit)
{
	bool is_clock = event_is_clock(list->events[index].type, list->events[index].config);

	*unit = is_clock ? "msec" : list->labels[index].unit;
	return is_clock ? 1 / 1e6 : list->labels[index].scale;
}

uint64_t counts_elapsed(const struct counts *counts, size_t index)
{
	return counts->elapsed[counts->sets ? counts->sets[index] : 0];
}

static struct count_layout lay_out(const struct counts *counts, const struct counts_style *style)
{
	struct count_layout layout = { counts, style, (int)strlen("msec") };

	for (size_t i = 0; i < counts->list->nr; i++) {
		const struct event_label *label = &counts->list->labels[i];
		size_t width = label->cgroup ? text_print(NULL, label->cgroup, "") : 0;

		layout.unit_width = MAX(layout.unit_width, (int)strlen(label->unit));
		if (label->cgroup)
			layout.cgroup_width = MAX(layout.cgroup_width, MAX(width, CGROUP_WIDTH));
	}
	return layout;
}

/* Returns whether the event has any. They take the place of its ratio. */
static bool print_with_metrics(FILE *file, const struct count_layout *layout,
			       struct count_line *line)
{
	for (size_t i = 0; i < line->row->nr_metrics; i++) {
		const struct counts_metric *metric = &line->row->metrics[i];

		if (metric->event != line->index)
			continue;
		/* The word "incomplete" needs that place for itself. */
		if (!line->is_extra &&
		    line->row->values[line->index].state == PMUCTL_STATE_INCOMPLETE) {
			count_line_print(file, layout, line);
			line->is_extra = true;
		}
		line->figure = (struct count_figure){
			metric->unit, metric->name, metric->value, metric->decimals,
			.state = metric->state,
		};
		count_line_print(file, layout, line);
		line->is_extra = true;
	}
	return line->is_extra;
}

static void print_event(FILE *file, const struct count_layout *layout,
			const struct counts_row *row, size_t index)
{
	struct count_line line = { row, index };
	struct ratio ratio;

	if (!row->nr_cpus[index] || print_with_metrics(file, layout, &line))
		return;
	if (ratio_find(layout->counts, row, index, &ratio))
		line.figure = (struct count_figure){
			ratio.unit, NULL, ratio.value, ratio.decimals, ratio.percent,
			ratio.is_estimate ? PMUCTL_STATE_SCALED : PMUCTL_STATE_EXACT,
		};
	count_line_print(file, layout, &line);
}

/* perf keeps an event's CPUs or threads together, but the events of a core or the like. */
void counts_print(FILE *file, const struct counts *counts, const struct counts_style *style)
{
	bool by_event = counts->split == SPLIT_CPU || counts->split == SPLIT_THREAD;
	size_t nr_events = counts->list->nr, nr_rows = counts->nr_rows;
	struct count_layout layout = lay_out(counts, style);

	for (size_t i = 0; i < nr_rows * nr_events; i++)
		print_event(file, &layout, counts->rows[by_event ? i % nr_rows : i / nr_events],
			    by_event ? i / nr_rows : i % nr_events);
}

void counts_print_columns(FILE *file, const struct counts *counts)
{
	struct count_layout layout = lay_out(counts, NULL);

	count_line_print_columns(file, &layout);
}
