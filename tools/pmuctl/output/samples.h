/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples, as perf script prints them. */
#ifndef PMUCTL_OUTPUT_SAMPLES_H
#define PMUCTL_OUTPUT_SAMPLES_H

#include <stdio.h>

#include "analysis/profile.h"
#include "output/fields.h"

struct sample_format {
	struct fields fields;
	bool in_nanoseconds;
};

struct sample_printer {
	FILE *file;
	struct machine *machine;
	const struct profile_options *options;
	bool in_nanoseconds;
	unsigned int *fields;	/* of each event */
	size_t event_width;
	struct chain chain;
};

/* The machine must have a recording. Free the result with samples_close(). */
struct sample_printer *samples_open(FILE *file, struct machine *machine,
				    const struct profile_options *options,
				    const struct sample_format *format);
/* Returns false, and prints nothing, if a filter does not want it. */
bool samples_print(struct sample_printer *printer, const struct record *sample);
/* What any record's line begins with, up to its time. tid is whose name to give. */
void samples_print_start(struct sample_printer *printer, const struct record *record,
			 uint32_t tid);
void samples_close(struct sample_printer *printer);

#endif
