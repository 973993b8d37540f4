/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The programs and libraries that were mapped, kept within reach until we know
 * which were sampled.
 *
 * An open descriptor does that best, but keeps its file system from being
 * unmounted. So only the root file system's are held to the end; the others are
 * copied, at once if they are new and small, and else when their process exits.
 */
#ifndef PMUCTL_PROFILE_PROGRAMS_H
#define PMUCTL_PROFILE_PROGRAMS_H

#include "names/names.h"
#include "profile/keeper.h"
#include "profile/mapped.h"

struct identity {
	struct build_id id;	/* may be empty */
	bool of_contents;	/* the file has no build id of its own */
	bool is_gone;
};

struct programs {
	struct keeper *keeper;
	struct roots *roots;
	struct program *known;
	size_t nr, room;
	uint64_t in_memory;	/* bytes */
};

void programs_init(struct programs *programs, struct keeper *keeper, struct roots *roots);
/* Finds the file that was mapped, if it can, and keeps it. */
struct identity programs_add(struct programs *programs, const struct mapping *mapping);
/* Whether it is known to be a true build id, and not one made of contents. */
bool programs_have_build_id(const struct programs *programs, const struct build_id *id);
/* Lets go of what is in someone's way, or is no longer needed. */
void programs_sweep(struct programs *programs);
/* Puts a sampled file in the cache, if that build can still be had. */
void programs_cache(struct programs *programs, const struct origin *origin);
void programs_free(struct programs *programs);

#endif
