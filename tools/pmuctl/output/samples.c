// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/samples.h"
#include "util/memory.h"
#include "util/text.h"

#define COMMAND_WIDTH	16
#define NS_PER_SECOND	1000000000
#define NS_PER_US	1000
#define UNKNOWN		"[unknown]"

/* Where a step lies. */
struct code {
	struct object *object;			/* or NULL */
	const struct function *function;	/* or NULL */
	uint64_t address, place;		/* as they are printed */
	uint64_t own_place;			/* of the instruction that it stands for */
};

struct sample_printer *samples_open(FILE *file, struct machine *machine,
				    const struct profile_options *options,
				    const struct sample_format *format)
{
	const struct recorded_events *list = &machine->recording->events;
	struct sample_printer *printer = allocate(1, sizeof(*printer));

	printer->file = file;
	printer->machine = machine;
	printer->options = options;
	printer->in_nanoseconds = format->in_nanoseconds;
	printer->fields = allocate(list->nr, sizeof(*printer->fields));
	for (size_t i = 0; i < list->nr; i++) {
		size_t width = strlen(list->events[i].name);

		printer->fields[i] = fields_for(&format->fields, &list->events[i]);
		if (width > printer->event_width)
			printer->event_width = width;
	}
	return printer;
}

/* Pads on the left, by bytes as perf does. */
static void print_name(FILE *file, const char *name, size_t width)
{
	const char *end = name;
	char *escaped = NULL;

	while (*end >= ' ' && *end <= '~')
		end++;
	if (*end) {
		escaped = text_escape(name, "");
		name = escaped;
	}
	if (width)
		fprintf(file, "%*s", (int)width, name);
	else
		fputs(name, file);
	free(escaped);
}

static const struct recorded_event *event_of(const struct sample_printer *printer,
					     const struct record *record)
{
	return &printer->machine->recording->events.events[record->event];
}

static bool prints_chain(const struct sample_printer *printer, const struct record *record)
{
	return (printer->fields[record->event] & FIELD_IP) && !printer->options->no_chains &&
	       chain_is_recorded(&event_of(printer, record)->attr);
}

void samples_print_start(struct sample_printer *printer, const struct record *record, uint32_t tid)
{
	unsigned int fields = printer->fields[record->event];
	uint64_t fraction = record->time % NS_PER_SECOND;
	FILE *file = printer->file;

	if (fields & FIELD_COMM) {
		print_name(file, machine_command(printer->machine, tid),
			   prints_chain(printer, record) ? 0 : COMMAND_WIDTH);
		fputc(' ', file);
	}
	if ((fields & FIELD_PID) && (fields & FIELD_TID))
		fprintf(file, "%7d/%-7d ", (int)record->pid, (int)record->tid);
	else if (fields & (FIELD_PID | FIELD_TID))
		fprintf(file, "%7d ", (int)(fields & FIELD_PID ? record->pid : record->tid));
	if (fields & FIELD_CPU)
		fprintf(file, "[%03d] ", (int)record->cpu);
	if (fields & FIELD_TIME)
		fprintf(file, "%5" PRIu64 ".%0*" PRIu64 ": ", record->time / NS_PER_SECOND,
			printer->in_nanoseconds ? 9 : 6,
			printer->in_nanoseconds ? fraction : fraction / NS_PER_US);
}

/* perf prints the return addresses that it has unwound less one, and the others as they are. */
static struct code locate(struct sample_printer *printer, const struct record *sample,
			  const struct step *step, bool needs_function)
{
	uint64_t own = step->address - step->is_return;
	struct code code = { .address = step->is_unwound ? own : step->address };
	struct names *names = printer->machine->names;
	const struct map *map = NULL;

	if (record_mode(sample) <= PERF_RECORD_MISC_USER)
		map = machine_find_map(printer->machine, sample->pid, own, step->in_kernel);
	if (!map)
		return code;
	code.object = map->object;
	code.place = map_place(map, code.address);
	code.own_place = map_place(map, own);
	if (!needs_function)
		return code;
	if (code.own_place != code.place && is_signal_return(names, code.object, code.place))
		code.own_place = code.place;
	code.function = names_find_function(names, code.object, code.own_place);
	return code;
}

static void print_object(FILE *file, unsigned int fields, const struct code *code)
{
	const struct object *object = code->object;

	fputs(" (", file);
	print_name(file, object ? object->origin.path : UNKNOWN, 0);
	if ((fields & FIELD_DSOFF) && object && object->origin.kind <= OBJECT_VDSO)
		fprintf(file, "+0x%" PRIx64, code->place);
	fputc(')', file);
}

static void print_line(FILE *file, const struct code *code, const struct source *source)
{
	fputs("\n  ", file);
	if (source && source->file) {
		print_name(file, basename(source->file), 0);
		fprintf(file, ":%u", source->line);
	} else {
		print_name(file, code->object->name, 0);
		fprintf(file, "[%" PRIx64 "]", code->place);
	}
}

/* An inlined function is given the offset in the one that has its code. */
static void print_code(FILE *file, unsigned int fields, const struct code *code,
		       const char *inlined, const struct source *source)
{
	const struct function *function = code->function;

	fprintf(file, "%16" PRIx64, code->address);
	if (fields & FIELD_SYM) {
		fputc(' ', file);
		print_name(file, inlined ? inlined : function ? function->name : UNKNOWN, 0);
		if (function && (fields & FIELD_SYMOFF))
			fprintf(file, "+0x%" PRIx64, code->place - function->start);
	}
	if ((fields & FIELD_DSO) && !inlined)
		print_object(file, fields, code);
	if ((fields & FIELD_SRCLINE) && code->object)
		print_line(file, code, source);
	if (inlined)
		fputs(" (inlined)", file);
	fputc('\n', file);
}

static void print_step(struct sample_printer *printer, const struct record *sample,
		       const struct step *step, const char *indent)
{
	unsigned int fields = printer->fields[sample->event];
	bool expands = step->is_unwound && !printer->options->no_inline &&
		       chain_is_unwound(&event_of(printer, sample)->attr);
	struct code code = locate(printer, sample, step, expands || (fields & FIELD_SYM));
	const struct source *sources = NULL;
	size_t nr = 0;

	expands = expands && code.function;
	if (code.object && (expands || (fields & FIELD_SRCLINE)))
		nr = names_find_sources(printer->machine->names, code.object, code.own_place,
					&sources);
	for (; expands && nr > 1; nr--, sources++) {
		fputs(indent, printer->file);
		print_code(printer->file, fields, &code, sources->inlined ? sources->inlined : "??",
			   sources);
	}
	fputs(indent, printer->file);
	print_code(printer->file, fields, &code, NULL, nr ? sources : NULL);
}

static void print_chain(struct sample_printer *printer, const struct record *sample,
			const struct perf_event_attr *attr)
{
	size_t limit = printer->options->max_stack;
	struct chain *chain = &printer->chain;

	chain_read(chain, printer->machine, attr, sample);
	fputc('\n', printer->file);
	for (size_t i = 0; i < chain->nr && (!limit || i < limit); i++)
		print_step(printer, sample, &chain->steps[i], "\t");
	fputc('\n', printer->file);
}

static bool is_wanted(struct sample_printer *printer, const struct record *sample)
{
	const struct filter *filter = &printer->options->filter;
	struct code code;

	if (!filter_takes_moment(filter, printer->machine->recording, sample) ||
	    !filter_takes_task(filter, sample, machine_command(printer->machine, sample->tid)))
		return false;
	code = locate(printer, sample, printer->chain.steps, filter->functions.nr);
	return filter_takes_code(filter, code.object, code.function ? code.function->name : NULL);
}

bool samples_print(struct sample_printer *printer, const struct record *sample)
{
	const struct recorded_event *event = event_of(printer, sample);
	unsigned int fields = printer->fields[sample->event];
	FILE *file = printer->file;

	chain_begin(&printer->chain, sample);
	if (!is_wanted(printer, sample))
		return false;
	samples_print_start(printer, sample, sample->tid);
	if (fields & FIELD_PERIOD)
		fprintf(file, "%10" PRIu64 " ", sample->weight);
	if (fields & FIELD_EVENT) {
		print_name(file, event->name, printer->event_width);
		fputs(": ", file);
	}
	if (prints_chain(printer, sample))
		print_chain(printer, sample, &event->attr);
	else if (fields & FIELD_IP)
		print_step(printer, sample, printer->chain.steps, " ");
	else
		fputc('\n', file);
	return true;
}

void samples_close(struct sample_printer *printer)
{
	free(printer->fields);
	free(printer);
}
