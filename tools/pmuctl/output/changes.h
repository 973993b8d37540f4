/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints one event's comparison. Of the layout, trees and max_rows have no use here. */
#ifndef PMUCTL_OUTPUT_CHANGES_H
#define PMUCTL_OUTPUT_CHANGES_H

#include "analysis/comparison.h"
#include "output/json.h"
#include "output/layout.h"

/* Only the first table of CSV has headings. */
void changes_print(FILE *file, const struct comparison *comparison, const struct layout *layout,
		   bool is_first);
json_t *changes_to_json(const struct comparison *comparison, const struct layout *layout);

#endif
