/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_DURATION_H
#define PMUCTL_UTIL_DURATION_H

#include <stdbool.h>
#include <stdint.h>

#include "util/clock.h"

/*
 * Reads milliseconds, such as 10 or 0.25, and the blanks around them, and moves
 * *text past them. Fails if there are none, or more than a year's.
 */
bool duration_take(const char **text, uint64_t *nanoseconds);
/* The whole of an option's value, which must be above 0. A mistake ends the program. */
uint64_t duration_parse(const char *text, const char *option);

#endif
