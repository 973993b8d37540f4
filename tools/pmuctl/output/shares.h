/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints one event's table, with any trees, as text or as CSV. */
#ifndef PMUCTL_OUTPUT_SHARES_H
#define PMUCTL_OUTPUT_SHARES_H

#include <stdio.h>

#include "output/layout.h"

/* Only the first table of CSV has headings. */
void shares_print(FILE *file, const struct table *table, const struct layout *layout,
		  bool is_first);

#endif
