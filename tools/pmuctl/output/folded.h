/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_OUTPUT_FOLDED_H
#define PMUCTL_OUTPUT_FOLDED_H

#include <stdio.h>

#include "analysis/profile.h"

/* Lines of "command;outermost;...;innermost weight", as flame graph tools read them. */
void folded_print(FILE *file, const struct event_profile *event);

#endif
