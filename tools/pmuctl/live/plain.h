/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_LIVE_PLAIN_H
#define PMUCTL_LIVE_PLAIN_H

#include <stdio.h>

#include "live/view.h"

/* A heading, and a table of the window for each event. */
void plain_print(FILE *file, struct view *view);

#endif
