/* SPDX-License-Identifier: GPL-2.0-only */
/* Side-band for what was there before the recording began. */
#ifndef PMUCTL_PROFILE_EXISTING_H
#define PMUCTL_PROFILE_EXISTING_H

#include "measure/target.h"
#include "profile/writer.h"

void existing_add_kernel(struct writer *writer);
/* Call it after the attach, so that no change falls between the two. */
void existing_add_tasks(struct writer *writer, const struct target *target);

#endif
