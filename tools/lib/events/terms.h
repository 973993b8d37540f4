/* SPDX-License-Identifier: MIT */
/* What stands between an event's slashes, as in cpu/event=0x3c,inv,name=mine/. */
#ifndef LIBPMUCTL_EVENTS_TERMS_H
#define LIBPMUCTL_EVENTS_TERMS_H

#include "events/spec.h"

struct pmuctl_term {
	char key[PMUCTL_WORD_SIZE];
	struct pmuctl_word whole;
	struct pmuctl_word value;	/* without its quotes */
	bool has_value;
};

/* Reads the term at *at, and moves to the first character after it that is not blank. */
void pmuctl_term_read(const char *text, size_t *at, struct pmuctl_term *term);
/* Whether it is period, freq or name, which any event takes. */
bool pmuctl_term_is_common(const struct pmuctl_term *term);
/* A term with no value is 1. */
int pmuctl_term_number(const char *text, const struct pmuctl_term *term, uint64_t *number);
/* Goes through a pending event's terms that are not common. *at starts at 0. */
bool pmuctl_term_next(const struct pmuctl_spec *spec, size_t *at, struct pmuctl_term *term);

#endif
