/* SPDX-License-Identifier: GPL-2.0-only */
/* The separate files that hold what was stripped from a program. */
#ifndef PMUCTL_NAMES_DEBUG_FILE_H
#define PMUCTL_NAMES_DEBUG_FILE_H

#include "names/image.h"
#include "names/store.h"

#define MAX_ROOTS 3

struct debug_search {
	const struct build_id *id;	/* under which the caches know the program */
	const char *path;		/* of the program, or NULL */
	int roots[MAX_ROOTS];		/* to look below */
	size_t nr_roots;
	const struct store *store;	/* or NULL, to look in no cache */
};

/* Each returns a descriptor to close, or -1. This one takes the first that has enough detail. */
int debug_file_find(const struct debug_search *search, int program, enum detail wanted);
/* The id of the file, made by dwz, with what several debug files share; false if it needs none. */
bool debug_file_needs_shared(int debug, struct build_id *id);
int debug_file_find_shared(const struct debug_search *search, int debug);
/* Whatever the tree of build ids has under this one, with a suffix such as ".debug". */
int debug_file_open_by_id(int root, const void *id, size_t size, const char *suffix);

#endif
