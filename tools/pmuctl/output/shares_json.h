/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_OUTPUT_SHARES_JSON_H
#define PMUCTL_OUTPUT_SHARES_JSON_H

#include "output/json.h"
#include "output/layout.h"

/* One event's totals, rows and trees. */
json_t *shares_to_json(const struct table *table, const struct layout *layout);

#endif
