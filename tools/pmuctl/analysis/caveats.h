/* SPDX-License-Identifier: GPL-2.0-only */
/* What a reader must know before trusting a profile: sentences, each with its next step. */
#ifndef PMUCTL_ANALYSIS_CAVEATS_H
#define PMUCTL_ANALYSIS_CAVEATS_H

#include "analysis/profile.h"

/* The state of the file, and what it holds that we pass over. */
void caveats_of_recording(struct words *caveats, const struct recording *recording);
/* Those, if it has a recording, and then losses and chains that were cut short. */
void caveats_of_profile(struct words *caveats, const struct profile *profile);
/* As notices, after all that is waiting on standard output. */
void caveats_print(const struct words *caveats);

#endif
