// SPDX-License-Identifier: MIT
/* The summary as CSV, with a record for each value. */
#include <inttypes.h>
#include <unistd.h>

#include "regions/summary.h"
#include "regions/text.h"

static void print_name(FILE *file, const char *name)
{
	pmuctl_text_print(file, name, PMUCTL_CSV);
	fputc(',', file);
}

static void print_record(FILE *file, const struct pmuctl_line *line, const char *event,
			 const struct pmuctl_value *value)
{
	print_name(file, line->region);
	fprintf(file, "%s,%d,", pmuctl_line_kind_text(line->kind), getpid());
	if (line->thread)
		fprintf(file, "%d", line->thread->tid);
	fputc(',', file);
	print_name(file, line->thread ? line->thread->name : "");
	fprintf(file, "%" PRIu64 ",%" PRIu64 ",", line->calls, line->nr_open);
	print_name(file, event);
	if (pmuctl_summary_placeholder(value))
		fputs(pmuctl_summary_placeholder(value), file);
	else
		fprintf(file, "%llu", value->estimate);
	fprintf(file, ",%s,%llu,%llu\n", pmuctl_state_text(value->state), value->time_enabled,
		value->time_running);
}

int pmuctl_summary_print_csv(FILE *file, const struct pmuctl_summary *summary)
{
	fputs("region,row,pid,tid,thread,calls,open,event,value,state,time_enabled,time_running\n",
	      file);
	for (size_t i = 0; i < summary->nr_lines; i++) {
		for (uint32_t event = 0; event < summary->nr_events; event++)
			print_record(file, summary->lines[i],
				     pmuctl_events_name(summary->events, event),
				     &summary->lines[i]->values[event]);
	}
	return 0;
}
