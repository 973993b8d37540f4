// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "events/names.h"
#include "output/counts.h"
#include "output/csv.h"
#include "output/ratio.h"
#include "util/memory.h"
#include "util/text.h"

#define CELL_SIZE	64
#define NAME_WIDTH	24
#define CGROUP_WIDTH	16

/* An event's line, in perf's columns. */
struct line {
	char count[CELL_SIZE];
	const char *unit;
	const char *name;
	const char *cgroup;
	char time_running[CELL_SIZE];
	char coverage[CELL_SIZE];
	char ratio[CELL_SIZE];
	bool percent;
	bool is_partial;
	bool ratio_is_estimate;
	const char *remark;
};

static const char *placeholder(enum pmuctl_state state)
{
	switch (state) {
	case PMUCTL_STATE_EXACT:
	case PMUCTL_STATE_SCALED:
	case PMUCTL_STATE_INCOMPLETE:
		return NULL;
	case PMUCTL_STATE_UNSUPPORTED:
		return "<not supported>";
	case PMUCTL_STATE_SPOILED:
		return "<spoiled>";
	case PMUCTL_STATE_EVICTED:
		return "<evicted>";
	default:
		return "<not counted>";
	}
}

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

static void fill_line(struct line *line, const struct counts *counts, size_t index)
{
	const struct pmuctl_event *event = &counts->list->events[index];
	const struct pmuctl_value *value = &counts->values[index];
	const struct event_label *label = &counts->list->labels[index];
	bool clock = event_is_clock(event->type, event->config);
	double scale = clock ? 1 / 1e6 : label->scale;
	struct ratio ratio;

	*line = (struct line){
		.unit = clock ? "msec" : label->unit,
		.name = label->name,
		.cgroup = label->cgroup ? label->cgroup : "",
		.is_partial = value->time_running < value->time_enabled,
		.remark = value->state == PMUCTL_STATE_INCOMPLETE ? "incomplete" : "",
	};
	if (placeholder(value->state))
		snprintf(line->count, CELL_SIZE, "%s", placeholder(value->state));
	else if (scale > 0)
		snprintf(line->count, CELL_SIZE, "%.2f", (double)counts_number(value) * scale);
	else
		snprintf(line->count, CELL_SIZE, "%llu", counts_number(value));

	snprintf(line->coverage, CELL_SIZE, "%.2f", counts_coverage(value));
	snprintf(line->time_running, CELL_SIZE, "%llu", value->time_running);

	if (ratio_find(counts, index, &ratio)) {
		snprintf(line->ratio, CELL_SIZE, "%.*f", ratio.decimals, ratio.value);
		line->percent = ratio.percent;
		line->ratio_is_estimate = ratio.is_estimate;
		line->remark = ratio.unit;
	}
}

static void group_digits(char *grouped, const char *number)
{
	size_t nr_digits = strspn(number, "0123456789");

	for (size_t i = 0; number[i]; i++) {
		if (i && i < nr_digits && (nr_digits - i) % 3 == 0)
			*grouped++ = ',';
		*grouped++ = number[i];
	}
	*grouped = '\0';
}

static int widest_unit(const struct event_list *list)
{
	size_t widest = strlen("msec");

	for (size_t i = 0; i < list->nr; i++) {
		if (strlen(list->labels[i].unit) > widest)
			widest = strlen(list->labels[i].unit);
	}
	return (int)widest;
}

/* Returns 0 if no event has a cgroup; there is then no such column. */
static size_t widest_cgroup(const struct event_list *list)
{
	size_t widest = 0;

	for (size_t i = 0; i < list->nr; i++) {
		if (list->labels[i].cgroup) {
			size_t width = text_print(NULL, list->labels[i].cgroup, "");

			widest = MAX(widest, MAX(width, CGROUP_WIDTH));
		}
	}
	return widest;
}

static void print_table_line(FILE *file, const struct line *line, int unit_width,
			     size_t cgroup_width)
{
	bool has_tail = *line->remark || line->is_partial;
	char count[2 * CELL_SIZE], ratio[1 + CELL_SIZE];

	group_digits(count, line->count);
	fprintf(file, "%18s %-*s ", count, unit_width, line->unit);
	text_print_padded(file, line->name, has_tail || *line->cgroup ? NAME_WIDTH : 0);
	if (cgroup_width && (has_tail || *line->cgroup)) {
		fputc(' ', file);
		text_print_padded(file, line->cgroup, has_tail ? cgroup_width : 0);
	}

	snprintf(ratio, sizeof(ratio), "%s%s", line->ratio_is_estimate ? "~" : "", line->ratio);
	if (*line->remark)
		fprintf(file, " # %8s%s %s", ratio, line->percent ? "%" : "", line->remark);
	if (line->is_partial)
		fprintf(file, " (%s%%)", line->coverage);
	fputc('\n', file);
}

void counts_print_table(FILE *file, const struct counts *counts)
{
	size_t cgroup_width = widest_cgroup(counts->list);
	int unit_width = widest_unit(counts->list);

	for (size_t i = 0; i < counts->list->nr; i++) {
		struct line line;

		fill_line(&line, counts, i);
		print_table_line(file, &line, unit_width, cgroup_width);
	}
}

static void print_csv_line(FILE *file, const struct line *line, bool has_cgroups,
			   const char *separator)
{
	/* The ratio stays a number. Where the coverage does not tell, its unit must. */
	char *remark = format_string("%s%s", line->remark,
				     line->ratio_is_estimate && !line->is_partial ?
				     " (estimate)" : "");
	const char *cells[] = {
		line->count, line->unit, line->name, has_cgroups ? line->cgroup : NULL,
		line->time_running, line->coverage, line->ratio, remark,
	};

	for (size_t i = 0; i < ARRAY_SIZE(cells); i++) {
		if (!cells[i])
			continue;
		fputs(i ? separator : "", file);
		csv_print_cell(file, cells[i], separator);
	}
	fputc('\n', file);
	free(remark);
}

void counts_print_csv(FILE *file, const struct counts *counts, const char *separator)
{
	bool has_cgroups = widest_cgroup(counts->list);

	for (size_t i = 0; i < counts->list->nr; i++) {
		struct line line;

		fill_line(&line, counts, i);
		print_csv_line(file, &line, has_cgroups, separator);
	}
}
