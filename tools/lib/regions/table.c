// SPDX-License-Identifier: MIT
/* The summary for people. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "regions/summary.h"
#include "regions/text.h"

#define CELL_SIZE 64

/* The events' columns follow these. */
enum { LABEL, CALLS, FIRST_EVENT };

static char *put_number(char *at, uint64_t number)
{
	uint64_t unit = 1;

	while (number / unit >= 1000)
		unit *= 1000;
	at += sprintf(at, "%u", (unsigned int)(number / unit));
	for (unit /= 1000; unit; unit /= 1000)
		at += sprintf(at, ",%03u", (unsigned int)(number / unit % 1000));
	return at;
}

/* Rounding never makes an estimate look exact, or a short turn look like none. */
static void put_coverage(char *at, const struct pmuctl_value *value)
{
	unsigned int share = (unsigned int)(10000.0 * (double)value->time_running /
					    (double)value->time_enabled);

	share = MIN(MAX(share, 1), 9999);
	sprintf(at, " (%u.%02u%%)", share / 100, share % 100);
}

static const char *value_cell(char *cell, const struct pmuctl_value *value)
{
	char *end;

	if (pmuctl_summary_placeholder(value))
		return pmuctl_summary_placeholder(value);
	end = put_number(cell, value->estimate);
	if (value->state == PMUCTL_STATE_INCOMPLETE)
		end = stpcpy(end, " (incomplete)");
	if (value->time_running < value->time_enabled)
		put_coverage(end, value);
	else if (value->state == PMUCTL_STATE_SCALED)
		stpcpy(end, " (scaled)");
	return cell;
}

/* A NULL line is the heading. */
static const char *cell_of(char *cell, const struct pmuctl_summary *summary,
			   const struct pmuctl_line *line, size_t column)
{
	if (column >= FIRST_EVENT && !line)
		return pmuctl_events_name(summary->events, column - FIRST_EVENT);
	if (column >= FIRST_EVENT)
		return value_cell(cell, &line->values[column - FIRST_EVENT]);
	if (!line)
		return column == LABEL ? "thread" : "calls";
	if (column == CALLS)
		put_number(cell, line->calls);
	else if (line->thread)
		sprintf(cell, "%d %s", line->thread->tid, line->thread->name);
	else
		return pmuctl_line_kind_text(line->kind);
	return cell;
}

static void widen(size_t *widths, const struct pmuctl_summary *summary,
		  const struct pmuctl_line *line)
{
	char cell[CELL_SIZE];

	for (size_t i = 0; i < FIRST_EVENT + summary->nr_events; i++) {
		size_t width = pmuctl_text_print(NULL, cell_of(cell, summary, line, i),
						 PMUCTL_PLAIN);

		widths[i] = MAX(widths[i], width);
	}
}

static void print_line(FILE *file, const size_t *widths, const struct pmuctl_summary *summary,
		       const struct pmuctl_line *line)
{
	char cell[CELL_SIZE];

	for (size_t i = 0; i < FIRST_EVENT + summary->nr_events; i++) {
		const char *text = cell_of(cell, summary, line, i);
		int padding = (int)(widths[i] - pmuctl_text_print(NULL, text, PMUCTL_PLAIN));

		fprintf(file, "  %*s", i == LABEL ? 0 : padding, "");
		pmuctl_text_print(file, text, PMUCTL_PLAIN);
		fprintf(file, "%*s", i == LABEL ? padding : 0, "");
	}
	fputc('\n', file);
}

int pmuctl_summary_print_table(FILE *file, const struct pmuctl_summary *summary)
{
	size_t *widths = calloc(FIRST_EVENT + summary->nr_events, sizeof(*widths));
	size_t nr_threads = 0;

	if (!widths)
		return -ENOMEM;
	widen(widths, summary, NULL);
	for (size_t i = 0; i < summary->nr_lines; i++)
		widen(widths, summary, summary->lines[i]);

	fputs("\nRegions of ", file);
	pmuctl_text_print(file, program_invocation_short_name, PMUCTL_PLAIN);
	fprintf(file, ", pid %d:\n", getpid());
	for (size_t i = 0; i < summary->nr_lines; i++) {
		const struct pmuctl_line *line = summary->lines[i];

		if (!i || summary->lines[i - 1]->kind == PMUCTL_LINE_MOST) {
			fputc('\n', file);
			pmuctl_text_print(file, line->region, PMUCTL_PLAIN);
			fputc('\n', file);
			print_line(file, widths, summary, NULL);
			nr_threads = 0;
		}
		nr_threads += line->kind == PMUCTL_LINE_THREAD;
		if (line->thread || nr_threads > 1)
			print_line(file, widths, summary, line);
	}
	free(widths);
	return 0;
}
