// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "events/names.h"
#include "output/counts.h"
#include "output/ratio.h"
#include "util/memory.h"
#include "util/text.h"

#define CELL_SIZE	64
#define NAME_WIDTH	24

/* An event's line, in perf's columns. */
struct line {
	char count[CELL_SIZE];
	const char *unit;
	const char *name;
	char time_running[CELL_SIZE];
	char coverage[CELL_SIZE];
	char ratio[CELL_SIZE];
	bool percent;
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
	default:
		return "<not counted>";
	}
}

static unsigned long long scaled_count(const struct pmuctl_value *value)
{
	long double scaled;

	if (value->time_running >= value->time_enabled)
		return value->count;
	scaled = (long double)value->count * value->time_enabled / value->time_running + 0.5L;
	return scaled < UINT64_MAX ? (uint64_t)scaled : UINT64_MAX;
}

static void fill_line(struct line *line, const struct counts *counts, size_t index)
{
	const struct pmuctl_event *event = &counts->list->events[index];
	const struct pmuctl_value *value = &counts->values[index];
	const struct event_label *label = &counts->list->labels[index];
	bool clock = event_is_clock(event->type, event->config);
	double scale = clock ? 1 / 1e6 : label->scale;
	double coverage = 100;
	struct ratio ratio;

	*line = (struct line){
		.unit = clock ? "msec" : label->unit,
		.name = label->name,
		.remark = value->state == PMUCTL_STATE_INCOMPLETE ? "incomplete" : "",
	};
	if (placeholder(value->state))
		snprintf(line->count, CELL_SIZE, "%s", placeholder(value->state));
	else if (scale > 0)
		snprintf(line->count, CELL_SIZE, "%.2f", (double)scaled_count(value) * scale);
	else
		snprintf(line->count, CELL_SIZE, "%llu", scaled_count(value));

	/* An estimate is never rounded up to look like an exact count. */
	if (value->time_running < value->time_enabled) {
		coverage = 100 * (double)value->time_running / (double)value->time_enabled;
		coverage = coverage < 99.99 ? coverage : 99.99;
	}
	snprintf(line->coverage, CELL_SIZE, "%.2f", coverage);
	snprintf(line->time_running, CELL_SIZE, "%llu", value->time_running);

	if (ratio_find(counts, index, &ratio)) {
		snprintf(line->ratio, CELL_SIZE, "%.*f", ratio.decimals, ratio.value);
		line->percent = ratio.percent;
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

void counts_print_table(FILE *file, const struct counts *counts)
{
	int unit_width = widest_unit(counts->list);

	for (size_t i = 0; i < counts->list->nr; i++) {
		const struct pmuctl_value *value = &counts->values[i];
		bool partial = value->time_running < value->time_enabled;
		char count[2 * CELL_SIZE];
		struct line line;

		fill_line(&line, counts, i);
		group_digits(count, line.count);
		fprintf(file, "%18s %-*s ", count, unit_width, line.unit);
		text_print_padded(file, line.name, *line.remark || partial ? NAME_WIDTH : 0);
		if (*line.remark)
			fprintf(file, " # %8s%s %s", line.ratio, line.percent ? "%" : "",
				line.remark);
		if (partial)
			fprintf(file, " (%s%%)", line.coverage);
		fputc('\n', file);
	}
}

/* No cell can hold a quotation mark, so none needs doubling. */
void counts_print_csv(FILE *file, const struct counts *counts, const char *separator)
{
	for (size_t i = 0; i < counts->list->nr; i++) {
		struct line line;

		fill_line(&line, counts, i);

		const char *cells[] = {
			line.count, line.unit, line.name, line.time_running,
			line.coverage, line.ratio, line.remark,
		};

		for (size_t j = 0; j < ARRAY_SIZE(cells); j++) {
			const char *quote = strstr(cells[j], separator) ? "\"" : "";

			fprintf(file, "%s%s%s%s", j ? separator : "", quote, cells[j], quote);
		}
		fputc('\n', file);
	}
}
