/* SPDX-License-Identifier: GPL-2.0-only */
/* The files, and the kernel, that code comes from. */
#ifndef PMUCTL_ANALYSIS_OBJECTS_H
#define PMUCTL_ANALYSIS_OBJECTS_H

#include <stdbool.h>

#include "analysis/kallsyms.h"

/* What a mapping's record says of it. */
struct origin {
	const char *path;	/* must last as long as the objects do */
	uint64_t inode;		/* or 0 */
	uint32_t pid;		/* of a process that had it mapped */
	bool in_kernel;
};

struct object {
	struct origin origin;
	char *name;		/* for showing */
	bool loaded;
	struct symbols symbols;
};

struct objects {
	void *tree;
	struct kernel_identity kernel;
};

struct object *objects_get(struct objects *objects, const struct origin *origin);
/*
 * place is an offset in a file, or an address in the kernel. The first call for
 * an object loads its symbols, and says so if it cannot.
 */
const struct symbol *objects_find_symbol(struct objects *objects, struct object *object,
					 uint64_t place);
void objects_free(struct objects *objects);

#endif
