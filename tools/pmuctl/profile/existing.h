/* SPDX-License-Identifier: GPL-2.0-only */
/* Side-band for what was there before the recording began. */
#ifndef PMUCTL_PROFILE_EXISTING_H
#define PMUCTL_PROFILE_EXISTING_H

#include "measure/target.h"
#include "profile/sink.h"

void existing_add_kernel(const struct sink *sink);
/* Call it after the attach, so that no change falls between the two. */
void existing_add_tasks(const struct sink *sink, const struct target *target, bool read_only_too);

#endif
