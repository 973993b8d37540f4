/* SPDX-License-Identifier: GPL-2.0-only */
/* What 'script' can print of a sample, by the names of perf's -F. */
#ifndef PMUCTL_OUTPUT_FIELDS_H
#define PMUCTL_OUTPUT_FIELDS_H

#include "analysis/records.h"

enum field {
	FIELD_COMM	= 1 << 0,
	FIELD_PID	= 1 << 1,
	FIELD_TID	= 1 << 2,
	FIELD_CPU	= 1 << 3,
	FIELD_TIME	= 1 << 4,
	FIELD_PERIOD	= 1 << 5,
	FIELD_EVENT	= 1 << 6,
	FIELD_IP	= 1 << 7,
	FIELD_SYM	= 1 << 8,
	FIELD_SYMOFF	= 1 << 9,
	FIELD_DSO	= 1 << 10,
	FIELD_DSOFF	= 1 << 11,
	FIELD_SRCLINE	= 1 << 12,
};

/* Zeroed, it is perf's default. */
struct fields {
	unsigned int added;
	unsigned int removed;
};

/* Takes a list such as "comm,ip", or "+pid,-time". A mistake ends the program. */
void fields_parse(struct fields *fields, const char *text);
/* Those to print. The program ends if the user named one that the event did not record. */
unsigned int fields_for(const struct fields *fields, const struct recorded_event *event);

#endif
