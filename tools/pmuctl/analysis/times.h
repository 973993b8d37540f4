/* SPDX-License-Identifier: GPL-2.0-only */
/* The stretches of time that --time chooses. */
#ifndef PMUCTL_ANALYSIS_TIMES_H
#define PMUCTL_ANALYSIS_TIMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct times {
	struct stretch *stretches;
	size_t nr;
};

/* Adds a list such as "12.5,13 20," or "0%-10%,10%/5". A mistake ends the program. */
void times_parse(struct times *times, const char *text);
/* first and last are the times, in ns, that percentages refer to. */
bool times_have(const struct times *times, uint64_t time, uint64_t first, uint64_t last);
void times_free(struct times *times);

#endif
