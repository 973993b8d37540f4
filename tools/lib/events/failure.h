/* SPDX-License-Identifier: MIT */
/* Why this thread's last call failed: the cause and, after a semicolon, the next step. */
#ifndef LIBPMUCTL_EVENTS_FAILURE_H
#define LIBPMUCTL_EVENTS_FAILURE_H

#include <errno.h>

#include "events/words.h"

const char *pmuctl_failure(void);
__attribute__((format(printf, 1, 2))) void pmuctl_note_failure(const char *format, ...);
/* Adds where in text the word is to the cause, unless it is all of it. */
void pmuctl_note_place(const char *text, struct pmuctl_word word);

/* These give -error. */
#define pmuctl_fail(error, ...) (pmuctl_note_failure(__VA_ARGS__), -(error))
#define pmuctl_fail_at(error, text, word, ...) \
	(pmuctl_note_failure(__VA_ARGS__), pmuctl_note_place(text, word), -(error))
#define pmuctl_fail_for_memory() pmuctl_fail(ENOMEM, "out of memory; free some and try again")

#endif
