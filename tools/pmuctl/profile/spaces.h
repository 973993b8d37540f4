/* SPDX-License-Identifier: GPL-2.0-only */
/* A process's executable mappings, kept so that they can be told again. */
#ifndef PMUCTL_PROFILE_SPACES_H
#define PMUCTL_PROFILE_SPACES_H

#include "names/build_id.h"
#include "profile/sink.h"

/* Zeroed, it is empty. Its ranges are in order and do not overlap. */
struct space {
	struct range *ranges;
	size_t nr;
};

/* What is mapped, held once for all the spaces. Zeroed, it is empty. */
struct sources {
	void *tree;
};

/* Takes an MMAP2 record, which replaces whatever was at its addresses. */
void space_add(struct space *space, struct sources *sources,
	       const struct perf_event_header *record);
/* The first must be empty. */
void space_copy(struct space *space, const struct space *from);
void space_tell(const struct space *space, uint32_t pid, const struct sink *sink);
void space_clear(struct space *space, struct sources *sources);
bool sources_have(const struct sources *sources, const struct build_id *id);

#endif
