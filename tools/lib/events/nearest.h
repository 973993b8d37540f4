/* SPDX-License-Identifier: MIT */
/* The names that are nearest to a mistyped one. */
#ifndef LIBPMUCTL_EVENTS_NEAREST_H
#define LIBPMUCTL_EVENTS_NEAREST_H

#include "events/words.h"

#define PMUCTL_MAX_NEAREST	3

/* Start with just typed set. */
struct pmuctl_nearest {
	const char *typed;
	size_t nr;
	size_t distance;
	char names[PMUCTL_MAX_NEAREST][PMUCTL_WORD_SIZE];
	char advice[(PMUCTL_MAX_NEAREST + 1) * PMUCTL_WORD_SIZE];
};

void pmuctl_nearest_offer(struct pmuctl_nearest *nearest, const char *name);
/* "did you mean 'a' or 'b'?", or otherwise if none was near. */
const char *pmuctl_nearest_advice(struct pmuctl_nearest *nearest, const char *otherwise);

#endif
