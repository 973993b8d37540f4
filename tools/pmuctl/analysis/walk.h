/* SPDX-License-Identifier: GPL-2.0-only */
/* A walk by frame pointer does not say why it stopped, so that is judged from where. */
#ifndef PMUCTL_ANALYSIS_WALK_H
#define PMUCTL_ANALYSIS_WALK_H

#include "analysis/profile.h"

/* For the profile's chain and draft, of which nr_steps were within code. */
enum chain_end walk_judge(struct profile *profile, const struct record *sample, size_t nr_steps);

#endif
