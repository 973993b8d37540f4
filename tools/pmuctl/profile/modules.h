/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel and its modules. A module may be unloaded at any time, so symbols
 * go into the cache at once. That takes one pass over them all, and none if the
 * cache has them.
 */
#ifndef PMUCTL_PROFILE_MODULES_H
#define PMUCTL_PROFILE_MODULES_H

#include "profile/keeper.h"
#include "profile/mapped.h"
#include "util/words.h"

/* Set the first and zero the rest. */
struct modules {
	struct keeper *keeper;
	struct words starting;	/* whose symbols cannot be read yet */
};

/* Returns its build id, which may be empty. */
struct build_id modules_add(struct modules *modules, const struct mapping *mapping);
/* Sees to those that were slow to start. */
void modules_sweep(struct modules *modules);
void modules_free(struct modules *modules);

#endif
