/* SPDX-License-Identifier: GPL-2.0-only */
/* Says where, when and how a recording was made. */
#ifndef PMUCTL_OUTPUT_HEADER_H
#define PMUCTL_OUTPUT_HEADER_H

#include "analysis/recording.h"
#include "output/json.h"

/* As comments. */
void header_print(FILE *file, const struct recording *recording);
json_t *header_to_json(const struct recording *recording);

#endif
