/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies of what was sampled, by build id, so that recordings keep their names. */
#ifndef PMUCTL_NAMES_CACHE_H
#define PMUCTL_NAMES_CACHE_H

#include <stddef.h>

#include "names/build_id.h"

struct cache;

/* No failure here ends the program: the first gets a notice. */
struct cache *cache_open(void);
/* Keeps a program, and any debug file that lies beside path or below root, which may be -1. */
void cache_add_file(struct cache *cache, const struct build_id *id, int fd, const char *path,
		    int root);
void cache_add_vdso(struct cache *cache);
/* The symbols of the running kernel, or of a module such as "ext4", that are there now. */
void cache_add_kernel(struct cache *cache, const char *module);
/* Keeps a JIT's map file, and gives the id that finds it again. */
bool cache_add_jit_map(struct cache *cache, int fd, struct build_id *id);
/* For a cache that stays open: trims it if it has grown, and frees memory. Takes NULL too. */
void cache_flush(struct cache *cache);
/* Finishes the work, and drops what has gone unused longest until the rest fits. */
void cache_close(struct cache *cache);

#endif
