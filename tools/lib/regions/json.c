// SPDX-License-Identifier: MIT
/* The summary as one JSON object. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "regions/summary.h"
#include "regions/text.h"

static void print_value(FILE *file, const char *event, const struct pmuctl_value *value)
{
	fputs("\n   {\"event\": ", file);
	pmuctl_text_print(file, event, PMUCTL_JSON);
	if (pmuctl_summary_placeholder(value))
		fputs(", \"value\": null", file);
	else
		fprintf(file, ", \"value\": %llu", value->estimate);
	fprintf(file, ", \"state\": \"%s\", \"time_enabled\": %llu, \"time_running\": %llu}",
		pmuctl_state_text(value->state), value->time_enabled, value->time_running);
}

static void print_line(FILE *file, const struct pmuctl_summary *summary,
		       const struct pmuctl_line *line)
{
	fputc('{', file);
	if (line->thread) {
		fprintf(file, "\"tid\": %d, \"thread\": ", line->thread->tid);
		pmuctl_text_print(file, line->thread->name, PMUCTL_JSON);
		fputs(", ", file);
	}
	fprintf(file, "\"calls\": %" PRIu64 ", \"open\": %" PRIu64 ", \"values\": [", line->calls,
		line->nr_open);
	for (uint32_t i = 0; i < summary->nr_events; i++) {
		fputs(i ? "," : "", file);
		print_value(file, pmuctl_events_name(summary->events, i), &line->values[i]);
	}
	fputs("]}", file);
}

/* Returns the line after its last. */
static struct pmuctl_line **print_region(FILE *file, const struct pmuctl_summary *summary,
					 struct pmuctl_line **lines)
{
	fputs("\n {\"region\": ", file);
	pmuctl_text_print(file, lines[0]->region, PMUCTL_JSON);
	fputs(", \"threads\": [", file);
	for (; lines[0]->thread; lines++) {
		fputs("\n  ", file);
		print_line(file, summary, lines[0]);
		fputs(lines[1]->thread ? "," : "]", file);
	}
	for (int kind = PMUCTL_LINE_SUM; kind <= PMUCTL_LINE_MOST; kind++) {
		fprintf(file, ",\n  \"%s\": ", pmuctl_line_kind_text(kind));
		print_line(file, summary, *lines++);
	}
	fputc('}', file);
	return lines;
}

int pmuctl_summary_print_json(FILE *file, const struct pmuctl_summary *summary)
{
	fputs("{\"program\": ", file);
	pmuctl_text_print(file, program_invocation_short_name, PMUCTL_JSON);
	fprintf(file, ", \"pid\": %d, \"regions\": [", getpid());
	for (size_t i = 0; i < summary->nr_lines;) {
		fputs(i ? "," : "", file);
		i = print_region(file, summary, summary->lines + i) - summary->lines;
	}
	fputs("\n]}\n", file);
	return 0;
}
