/* SPDX-License-Identifier: GPL-2.0-only */
/* Which code a recording needs in order to be named. */
#ifndef PMUCTL_ANALYSIS_HITS_H
#define PMUCTL_ANALYSIS_HITS_H

#include "names/names.h"

typedef void hit_handler(const struct origin *origin, void *context);

/*
 * Calls found once for each object that a sample or its chain can lie in. It
 * loads no symbols. The recording need not be finished, but must be readable.
 */
void hits_find(const char *path, hit_handler *found, void *context);

#endif
