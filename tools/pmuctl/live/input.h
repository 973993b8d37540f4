/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_LIVE_INPUT_H
#define PMUCTL_LIVE_INPUT_H

#include "live/view.h"

/* Acts on the keys that have been pressed. Returns how many there were, or -1 to quit. */
int input_take(struct view *view);

#endif
