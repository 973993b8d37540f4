/* SPDX-License-Identifier: GPL-2.0-only */
/* What becomes of the code that a recording will need for its names. */
#ifndef PMUCTL_PROFILE_KEEPER_H
#define PMUCTL_PROFILE_KEEPER_H

#include "names/cache.h"

enum keeping {
	KEEP_NOTHING,
	KEEP_IN_CACHE,
	KEEP_IN_MEMORY,		/* until a file is written, or no sample can need it */
};

/* Zeroed, it keeps nothing. */
struct keeper {
	enum keeping keeping;
	struct cache *cache;

	/* For KEEP_IN_MEMORY: no sample is older than the horizon, */
	uint64_t horizon;
	/* and this tells whether a process had a build mapped at that time. */
	bool (*was_mapped)(const void *context, const struct build_id *id);
	const void *context;
};

/* Opens it at the first use. */
static inline struct cache *keeper_cache(struct keeper *keeper)
{
	if (!keeper->cache)
		keeper->cache = cache_open();
	return keeper->cache;
}

#endif
