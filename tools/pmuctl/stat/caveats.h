/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_STAT_CAVEATS_H
#define PMUCTL_STAT_CAVEATS_H

#include "output/counts.h"
#include "util/words.h"

/* The lines show each value's state; these give the reasons. */
void stat_caveats_add(struct words *caveats, const struct counts *counts,
		      const struct counts_style *style, bool whole_cpus);

#endif
