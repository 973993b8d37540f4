/* SPDX-License-Identifier: GPL-2.0-only */
/* The files /tmp/perf-PID.map, in which processes name the code that they make. */
#ifndef PMUCTL_PROFILE_JITS_H
#define PMUCTL_PROFILE_JITS_H

#include <sys/types.h>

#include "profile/keeper.h"

struct jits {
	struct keeper *keeper;
	struct jit *known;
	size_t nr, room;
	time_t began;
};

void jits_init(struct jits *jits, struct keeper *keeper);
/* For a process that has mapped code with no file, at a time or at 0. */
void jits_add(struct jits *jits, pid_t pid, uint64_t time);
/* Sees to the maps of those that have exited. */
void jits_sweep(struct jits *jits);
/* Puts a sampled process's map in the cache. The id is empty if it has none. */
struct build_id jits_cache(struct jits *jits, pid_t pid);
void jits_free(struct jits *jits);

#endif
