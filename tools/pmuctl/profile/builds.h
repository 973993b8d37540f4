/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells which build each mapping is of, and sees to it that the sampled ones are kept. */
#ifndef PMUCTL_PROFILE_BUILDS_H
#define PMUCTL_PROFILE_BUILDS_H

#include "profile/features.h"
#include "profile/jits.h"
#include "profile/modules.h"
#include "profile/programs.h"

struct builds {
	struct keeper keeper;	/* the user's to set, before the first record */
	struct roots roots;
	struct programs programs;
	struct jits jits;
	struct modules modules;
	bool has_proc;
	bool has_kernel;	/* it is sampled */
	struct build_id vdso;
	uint64_t swept;
};

void builds_init(struct builds *builds, bool has_kernel);
/* Writes the build id into an MMAP2 record, if it is sure of it. */
void builds_stamp(struct builds *builds, struct perf_event_header *record);
/* Takes a COMM record. A container is best met before it has mounted anything. */
void builds_note_name(struct builds *builds, const struct perf_event_header *record);
/* Call it after each pass over the records, and about once a second. */
void builds_tend(struct builds *builds);
/* Fills the cache with what a file's samples need, and lists that for its header. */
void builds_settle(struct builds *builds, const char *path, struct pool *listed);
void builds_free(struct builds *builds);

#endif
