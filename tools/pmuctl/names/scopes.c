// SPDX-License-Identifier: GPL-2.0-only
/* dwarf_getscopes() walks the whole unit for each address, so walk it once and keep the ranges. */
#include <dwarf.h>
#include <stdlib.h>

#include "names/scopes.h"
#include "util/memory.h"

#define MAX_DEPTH 1024

struct level {
	Dwarf_Die die;
	uint32_t scope;		/* that it lies in */
};

bool scopes_add_ranges(struct spans *spans, Dwarf_Die *die, uint32_t item, const struct spans *code,
		       uint64_t *discarded_end)
{
	size_t nr_before = spans->nr;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (start >= end)
			continue;
		if (start && spans_find_inner(code, start))
			spans_add(spans, start, end - start, item);
		else if (discarded_end && !start && end > *discarded_end)
			*discarded_end = end;
	}
	return spans->nr > nr_before;
}

/* Returns the scope that the DIE's children lie in. */
static uint32_t visit(struct scopes *scopes, struct level *level, const struct spans *code)
{
	int tag = dwarf_tag(&level->die);
	uint32_t caller = tag == DW_TAG_subprogram ? NO_SCOPE : level->scope;

	if (tag != DW_TAG_subprogram && (tag != DW_TAG_inlined_subroutine || caller == NO_SCOPE))
		return caller;
	/* What is inlined into a call with no ranges of its own may still have some. */
	if (!scopes_add_ranges(&scopes->spans, &level->die, scopes->nr, code, NULL) &&
	    tag == DW_TAG_subprogram)
		return NO_SCOPE;
	scopes->scopes = grow(scopes->scopes, scopes->nr, sizeof(*scopes->scopes));
	scopes->scopes[scopes->nr] = (struct scope){ dwarf_dieoffset(&level->die), caller };
	return scopes->nr++;
}

void scopes_load(struct scopes *scopes, Dwarf_Die *unit, const struct spans *code)
{
	struct level *levels = allocate(MAX_DEPTH, sizeof(*levels));
	size_t depth = !dwarf_child(unit, &levels[0].die);
	Dwarf_Off last = 0;

	levels[0].scope = NO_SCOPE;
	/* In a damaged file, siblings may lead back to what has been visited. */
	while (depth && dwarf_dieoffset(&levels[depth - 1].die) > last) {
		struct level *level = &levels[depth - 1];
		uint32_t scope = visit(scopes, level, code);

		last = dwarf_dieoffset(&level->die);
		if (depth < MAX_DEPTH && !dwarf_child(&level->die, &levels[depth].die)) {
			levels[depth++].scope = scope;
			continue;
		}
		while (depth && dwarf_siblingof(&levels[depth - 1].die, &levels[depth - 1].die))
			depth--;
	}
	free(levels);
	spans_sort(&scopes->spans);
	spans_link(&scopes->spans);
}

void scopes_free(struct scopes *scopes)
{
	free(scopes->scopes);
	free(scopes->spans.spans);
}
