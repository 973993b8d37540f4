/* SPDX-License-Identifier: GPL-2.0-only */
/* Says whose code a mapping holds. */
#ifndef PMUCTL_ANALYSIS_ORIGINS_H
#define PMUCTL_ANALYSIS_ORIGINS_H

#include "analysis/maps.h"
#include "analysis/recording.h"
#include "names/names.h"

/*
 * Takes an MMAP, MMAP2 or KSYMBOL record apart. recording is NULL for a live
 * record. Returns false if it maps no code of this machine.
 */
bool origins_read_map(struct map *map, const struct record *record,
		      const struct recording *recording, struct names *names);

#endif
