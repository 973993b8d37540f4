/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rows of a table are told apart by. */
#ifndef PMUCTL_ANALYSIS_KEYS_H
#define PMUCTL_ANALYSIS_KEYS_H

#include <stdbool.h>
#include <stddef.h>

#define DEFAULT_SORT "comm,dso,sym"

enum sort_key {
	SORT_COMM, SORT_PID, SORT_TID, SORT_CPU, SORT_DSO, SORT_SYM, SORT_SRCLINE,
	NR_SORT_KEYS
};

struct keys {
	enum sort_key order[NR_SORT_KEYS];
	size_t nr;
};

/* Adds a list such as "comm,dso,sym". A mistake ends the program. */
void keys_parse(struct keys *keys, const char *text);
/* The value of --sort. As in perf, a plus before it adds to the command's default. */
void keys_parse_option(struct keys *keys, const char *text, const char *default_keys);
bool keys_have(const struct keys *keys, enum sort_key key);
/* As it is typed, and as JSON has it. */
const char *keys_name(enum sort_key key);
const char *keys_heading(enum sort_key key);

#endif
