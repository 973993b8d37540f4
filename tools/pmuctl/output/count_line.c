// SPDX-License-Identifier: GPL-2.0-only
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/count_line.h"
#include "output/csv.h"
#include "output/json.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#define NUMBER_SIZE	(DBL_MAX_10_EXP + 16)
#define TIME_WIDTH	16
#define COUNT_WIDTH	18
#define NAME_WIDTH	24
#define THREAD_WIDTH	16
#define JSON_DECIMALS	6

static const struct {
	const char *key;
	int width;
	bool has_nr_cpus;
} splits[] = {
	[SPLIT_CPU] = { "cpu", 7 },
	[SPLIT_CORE] = { "core", 18, true },
	[SPLIT_DIE] = { "die", 12, true },
	[SPLIT_SOCKET] = { "socket", 6, true },
	[SPLIT_THREAD] = { "thread", THREAD_WIDTH + 8 },
};

static const struct state_words {
	const char *name;
	const char *placeholder;
} states[] = {
	[PMUCTL_STATE_EXACT] = { "exact" },
	[PMUCTL_STATE_SCALED] = { "scaled" },
	[PMUCTL_STATE_INCOMPLETE] = { "incomplete" },
	[PMUCTL_STATE_NEVER_SCHEDULED] = { "never scheduled", "<not counted>" },
	[PMUCTL_STATE_SPOILED] = { "spoiled", "<spoiled>" },
	[PMUCTL_STATE_UNSUPPORTED] = { "unsupported", "<not supported>" },
	[PMUCTL_STATE_EVICTED] = { "evicted", "<evicted>" },
};

/* A line's contents. The program never sets a locale for numbers, so they have a point. */
struct cells {
	const struct pmuctl_value *value;
	const struct event_label *label;
	const char *unit;
	const char *cgroup;
	bool is_partial;
	bool is_incomplete;
	char time[32];
	char place[64];
	char count[NUMBER_SIZE];
	char figure[NUMBER_SIZE];
};

/* A state that is newer than this program is not to be trusted. */
static const struct state_words *words_of(enum pmuctl_state state)
{
	return &states[state && state < ARRAY_SIZE(states) ? state : PMUCTL_STATE_SPOILED];
}

static void format_count(struct cells *cells, double scale, const struct counts_style *style)
{
	const struct pmuctl_value *value = cells->value;
	unsigned long long number = style->unscaled ? value->count : counts_number(value);

	if (!counts_has_number(value->state))
		snprintf(cells->count, NUMBER_SIZE, "%s", words_of(value->state)->placeholder);
	else if (scale > 0)
		snprintf(cells->count, NUMBER_SIZE, "%.*f",
			 style->json || style->is_fine ? JSON_DECIMALS : 2, (double)number * scale);
	else
		snprintf(cells->count, NUMBER_SIZE, "%llu%s", number, style->json ? ".000000" : "");
}

static void format_figure(char *text, const struct count_figure *figure, bool json)
{
	/* perf has a zero, with no unit, where there is none. */
	if (!figure->unit)
		snprintf(text, NUMBER_SIZE, "%s", json ? "0.000000" : "");
	else if (!counts_has_number(figure->state))
		snprintf(text, NUMBER_SIZE, "%s", words_of(figure->state)->placeholder);
	else if (!isfinite(figure->value))
		snprintf(text, NUMBER_SIZE, "nan");
	else
		snprintf(text, NUMBER_SIZE, "%.*f", json ? JSON_DECIMALS : figure->decimals,
			 figure->value);
}

static void fill(struct cells *cells, const struct count_layout *layout,
		 const struct count_line *line)
{
	const struct counts *counts = layout->counts;
	const struct counts_row *row = line->row;
	const struct pmuctl_value *value = &row->values[line->index];

	cells->value = value;
	cells->label = &counts->list->labels[line->index];
	cells->cgroup = cells->label->cgroup ? cells->label->cgroup : "";
	cells->is_partial = !line->is_extra && value->time_running < value->time_enabled;
	cells->is_incomplete = !line->is_extra && value->state == PMUCTL_STATE_INCOMPLETE;
	snprintf(cells->time, sizeof(cells->time), "%llu.%09llu", counts->time / NS_PER_SECOND,
		 counts->time % NS_PER_SECOND);
	if (counts->split == SPLIT_THREAD)
		snprintf(cells->place, sizeof(cells->place), "%s-%d", row->name, row->number);
	else if (counts->split == SPLIT_CPU && layout->style->json)
		snprintf(cells->place, sizeof(cells->place), "%d", row->number);
	else
		snprintf(cells->place, sizeof(cells->place), "%s", row->name);
	format_count(cells, counts_scale(counts->list, line->index, &cells->unit), layout->style);
	format_figure(cells->figure, &line->figure, layout->style->json);
}

/* As in perf, a metric's name follows its unit. To free. */
static char *name_figure(const struct count_figure *figure, const char *suffix)
{
	if (!figure->unit)
		return copy_string("");
	return format_string("%s%s%s%s", figure->unit, figure->metric && *figure->unit ? "  " : "",
			     figure->metric ? figure->metric : "", suffix);
}

static const char *incomplete_suffix(const struct count_figure *figure)
{
	return figure->state == PMUCTL_STATE_INCOMPLETE ? " (incomplete)" : "";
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

static void print_table_prefix(FILE *file, const struct counts *counts,
			       const struct count_line *line, const struct cells *cells)
{
	int indent = 0;

	if (counts->is_interval)
		fprintf(file, "%*s ", TIME_WIDTH, cells->time);
	if (counts->split == SPLIT_NONE)
		return;
	if (counts->split == SPLIT_THREAD)
		indent = THREAD_WIDTH - (int)text_print(NULL, line->row->name, "");
	if (indent < 0)
		indent = 0;
	fprintf(file, "%*s", indent, "");
	text_print_padded(file, cells->place, splits[counts->split].width - indent);
	fputc(' ', file);
	if (splits[counts->split].has_nr_cpus)
		fprintf(file, "%4u ", line->row->nr_cpus[line->index]);
}

static void print_table_figure(FILE *file, const struct count_figure *figure, const char *number)
{
	char *name = name_figure(figure, incomplete_suffix(figure));
	char marked[1 + NUMBER_SIZE];

	snprintf(marked, sizeof(marked), "%s%s", figure->state == PMUCTL_STATE_SCALED ? "~" : "",
		 number);
	fprintf(file, " # %8s%s ", marked, figure->percent ? "%" : "");
	text_print(file, name, "");
	free(name);
}

static void print_table(FILE *file, const struct count_layout *layout,
			const struct count_line *line, const struct cells *cells)
{
	bool is_noisy = layout->counts->has_noise && !line->is_extra &&
			counts_has_number(cells->value->state);
	bool has_tail = line->figure.unit || cells->is_partial || cells->is_incomplete || is_noisy;
	const char *cgroup = line->is_extra ? "" : cells->cgroup;
	const char *count = line->is_extra ? "" : cells->count;
	char grouped[2 * NUMBER_SIZE];

	print_table_prefix(file, layout->counts, line, cells);
	group_digits(grouped, count);
	fprintf(file, "%*s %-*s ", COUNT_WIDTH, layout->style->is_ungrouped ? count : grouped,
		layout->unit_width, line->is_extra ? "" : cells->unit);
	text_print_padded(file, line->is_extra ? "" : cells->label->name,
			  has_tail || *cgroup ? NAME_WIDTH : 0);
	if (layout->cgroup_width && (has_tail || *cgroup)) {
		fputc(' ', file);
		text_print_padded(file, cgroup, has_tail ? layout->cgroup_width : 0);
	}

	if (cells->is_incomplete)
		fprintf(file, " # %8s incomplete", "");
	if (line->figure.unit)
		print_table_figure(file, &line->figure, cells->figure);
	if (is_noisy)
		fprintf(file, " ( +-%6.2f%% )", line->row->noise[line->index]);
	if (cells->is_partial)
		fprintf(file, " (%.2f%%)", counts_coverage(cells->value));
	fputc('\n', file);
}

static void put_cell(FILE *file, const char *cell, const char *separator)
{
	csv_print_cell(file, cell, separator);
	fputs(separator, file);
}

static void print_csv_prefix(FILE *file, const struct count_layout *layout,
			     const struct count_line *line, const struct cells *cells)
{
	const char *separator = layout->style->separator;
	const struct counts *counts = layout->counts;
	char nr_cpus[16];

	if (counts->is_interval || layout->style->marks_summary)
		put_cell(file, counts->is_interval ? cells->time : "summary", separator);
	if (counts->split != SPLIT_NONE) {
		csv_print_name(file, cells->place, separator);
		fputs(separator, file);
	}
	if (splits[counts->split].has_nr_cpus) {
		snprintf(nr_cpus, sizeof(nr_cpus), "%u", line->row->nr_cpus[line->index]);
		put_cell(file, nr_cpus, separator);
	}
}

static void print_csv(FILE *file, const struct count_layout *layout, const struct count_line *line,
		      const struct cells *cells)
{
	const struct count_figure *figure = &line->figure;
	const char *separator = layout->style->separator;
	bool has_noise = layout->counts->has_noise;
	char noise[32], time_running[32], coverage[32];
	/* The figure stays a number. Where the coverage does not tell, its unit must. */
	bool needs_mark = figure->state == PMUCTL_STATE_SCALED && !cells->is_partial;
	char *name = name_figure(figure, needs_mark ? " (estimate)" : incomplete_suffix(figure));
	const char *columns[] = {
		cells->count, cells->unit, cells->label->name,
		layout->cgroup_width ? cells->cgroup : NULL, has_noise ? noise : NULL,
		time_running, coverage,
	};

	snprintf(noise, sizeof(noise), "%.2f%%", has_noise ? line->row->noise[line->index] : 0);
	snprintf(time_running, sizeof(time_running), "%llu", cells->value->time_running);
	snprintf(coverage, sizeof(coverage), "%.2f", counts_coverage(cells->value));

	print_csv_prefix(file, layout, line, cells);
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		if (columns[i])
			put_cell(file, line->is_extra ? "" : columns[i], separator);
	}
	put_cell(file, cells->figure, separator);
	csv_print_cell(file, cells->is_incomplete ? "incomplete" : name, separator);
	fputc('\n', file);
	free(name);
}

static void put_text(FILE *file, const char *key, const char *text)
{
	fprintf(file, "\"%s\" : ", key);
	json_print_text(file, text);
	fputs(", ", file);
}

static void print_json_count(FILE *file, const struct count_layout *layout,
			     const struct count_line *line, const struct cells *cells)
{
	put_text(file, "counter-value", cells->count);
	put_text(file, "unit", cells->unit);
	put_text(file, "event", cells->label->name);
	if (layout->cgroup_width)
		put_text(file, "cgroup", cells->cgroup);
	if (layout->counts->has_noise)
		fprintf(file, "\"variance\" : %.2f, ", line->row->noise[line->index]);
	fprintf(file, "\"event-runtime\" : %llu, \"pcnt-running\" : %.2f, ",
		cells->value->time_running, counts_coverage(cells->value));
}

/* perf's keys come first, in its order and spacing, for scripts that use no parser. */
static void print_json(FILE *file, const struct count_layout *layout, const struct count_line *line,
		       const struct cells *cells)
{
	const struct counts *counts = layout->counts;
	enum pmuctl_state state = cells->value->state;
	char *name = name_figure(&line->figure, "");

	fputc('{', file);
	if (counts->is_interval)
		fprintf(file, "\"interval\" : %s, ", cells->time);
	if (counts->split != SPLIT_NONE)
		put_text(file, splits[counts->split].key, cells->place);
	if (splits[counts->split].has_nr_cpus)
		fprintf(file, "\"aggregate-number\" : %u, ", line->row->nr_cpus[line->index]);
	if (!line->is_extra)
		print_json_count(file, layout, line, cells);
	else if (layout->cgroup_width)
		put_text(file, "cgroup", cells->cgroup);
	put_text(file, "metric-value", cells->figure);
	fputs("\"metric-unit\" : ", file);
	json_print_text(file, name);

	if (!line->is_extra)
		fprintf(file, ", \"state\" : \"%s\"",
			state == PMUCTL_STATE_SCALED && layout->style->unscaled ?
			"unscaled" : words_of(state)->name);
	if (line->figure.unit)
		fprintf(file, ", \"metric-state\" : \"%s\"", words_of(line->figure.state)->name);
	fputs("}\n", file);
	free(name);
}

void count_line_print(FILE *file, const struct count_layout *layout, const struct count_line *line)
{
	struct cells cells;

	fill(&cells, layout, line);
	if (layout->style->json)
		print_json(file, layout, line, &cells);
	else if (layout->style->separator)
		print_csv(file, layout, line, &cells);
	else
		print_table(file, layout, line, &cells);
}

void count_line_print_columns(FILE *file, const struct count_layout *layout)
{
	enum counts_split split = layout->counts->split;

	fprintf(file, "#%*s ", TIME_WIDTH - 1, "time");
	if (split == SPLIT_THREAD)
		fprintf(file, "%*s-%-*s ", THREAD_WIDTH, "comm",
			splits[split].width - THREAD_WIDTH - 1, "pid");
	else if (split != SPLIT_NONE)
		fprintf(file, "%-*s %s", splits[split].width, splits[split].key,
			splits[split].has_nr_cpus ? "cpus " : "");
	fprintf(file, "%*s %-*s events\n", COUNT_WIDTH, "counts", layout->unit_width, "unit");
}
