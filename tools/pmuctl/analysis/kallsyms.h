/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ANALYSIS_KALLSYMS_H
#define PMUCTL_ANALYSIS_KALLSYMS_H

#include "analysis/symbols.h"

/* What a recording says of its kernel. */
struct kernel_identity {
	const char *release;	/* or NULL */
	const char *symbol;	/* or NULL */
	uint64_t address;	/* of that symbol */
};

/*
 * Loads the running kernel's functions, or those of one of its modules, if it
 * is the recorded kernel in the recorded place. Returns NULL, or why not.
 */
const char *kallsyms_load(struct symbols *symbols, const struct kernel_identity *kernel,
			  const char *module);

#endif
