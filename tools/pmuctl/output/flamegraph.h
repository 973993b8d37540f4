/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_OUTPUT_FLAMEGRAPH_H
#define PMUCTL_OUTPUT_FLAMEGRAPH_H

#include <stdio.h>

#include "analysis/profile.h"
#include "util/words.h"

/* One self-contained HTML page for all events. The caveats are sentences to show above them. */
void flamegraph_write(FILE *file, const struct profile *profile, const char *title,
		      const struct words *caveats);

#endif
