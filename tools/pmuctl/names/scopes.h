/* SPDX-License-Identifier: GPL-2.0-only */
/* Which functions of a compilation unit, inlined or not, have code at an address. */
#ifndef PMUCTL_NAMES_SCOPES_H
#define PMUCTL_NAMES_SCOPES_H

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "names/spans.h"

#define NO_SCOPE UINT32_MAX

struct scope {
	Dwarf_Off die;
	uint32_t caller;	/* where it is inlined, or NO_SCOPE */
};

struct scopes {
	struct scope *scopes;
	size_t nr;
	struct spans spans;	/* an item is a scope; the highest is the innermost */
};

/*
 * Adds the ranges of a DIE that start in code. The rest belong to what the linker discarded,
 * which it moves to about 0; they raise discarded_end, unless that is NULL.
 */
bool scopes_add_ranges(struct spans *spans, Dwarf_Die *die, uint32_t item, const struct spans *code,
		       uint64_t *discarded_end);
void scopes_load(struct scopes *scopes, Dwarf_Die *unit, const struct spans *code);
void scopes_free(struct scopes *scopes);

#endif
