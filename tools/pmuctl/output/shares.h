/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints one event's profile. */
#ifndef PMUCTL_OUTPUT_SHARES_H
#define PMUCTL_OUTPUT_SHARES_H

#include <stdio.h>

#include "analysis/profile.h"

void shares_print_table(FILE *file, const struct profile_table *table);
/* A line of "command;function weight" for each row, as flame graph tools read. */
void shares_print_folded(FILE *file, const struct profile_table *table);

#endif
