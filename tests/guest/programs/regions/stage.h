/* SPDX-License-Identifier: GPL-2.0-only */
/* What "play" runs on: a guest's PMU, or the host tests' stand-in for the module. */
#ifndef STAGE_H
#define STAGE_H

#include <stdint.h>

/* A turn is 64 instructions. */
void stage_spin(uint64_t turns);
/* A word that "play" does not know. */
void stage_act(const char *word);

#endif
