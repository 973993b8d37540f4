/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the notices of a long run: each once, and off the screen while that is in use. */
#ifndef PMUCTL_LIVE_NOTICES_H
#define PMUCTL_LIVE_NOTICES_H

#include "util/words.h"

/* Those that have not been released are printed at exit. */
void notices_hold(void);
/* Prints those so far, and later ones as they come. */
void notices_release(void);
/* Oldest first. */
const struct words *notices_kept(void);
/* Of all that have come, which may be more than are kept. */
size_t notices_count(void);

#endif
