/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of one object. */
#ifndef PMUCTL_NAMES_SYMBOLS_H
#define PMUCTL_NAMES_SYMBOLS_H

#include "names/names.h"
#include "names/spans.h"
#include "util/index.h"

/* Of a function's names, the lowest kind is shown. */
enum symbol_kind {
	SYMBOL_GLOBAL,
	SYMBOL_LOCAL,
	SYMBOL_WEAK,
	SYMBOL_LABEL,		/* sizeless, and no function if it lies in one */
	SYMBOL_BOUNDARY,	/* no code, but where a sizeless symbol before it ends */
};

/* Zero it, add symbols, finish it, and then search it. */
struct symbols {
	bool demangles;
	bool latest_wins;	/* where symbols overlap; else the innermost does */
	struct spans spans;	/* an item is an offset in text */
	char *text;		/* for each symbol: a byte of flags, and the name */
	size_t text_size;
	size_t text_capacity;
	struct index shown;	/* what searches have returned */
};

void symbols_add(struct symbols *symbols, uint64_t start, uint64_t size, enum symbol_kind kind,
		 const char *name);
/* It will end where the next symbol starts, but have no more than this size. */
void symbols_add_sizeless(struct symbols *symbols, uint64_t start, uint64_t size,
			  enum symbol_kind kind, const char *name);
void symbols_finish(struct symbols *symbols);

/* Once they are finished. Boundaries, and sizeless symbols that lost to an alias, are empty. */
const char *symbols_name(const struct symbols *symbols, const struct span *span);
const struct span *symbols_find_name(const struct symbols *symbols, const char *name);
/* Before any search by place. */
void symbols_shift(struct symbols *symbols, uint64_t shift);
const struct function *symbols_find(struct symbols *symbols, uint64_t place);
/* Leaves it zeroed. */
void symbols_free(struct symbols *symbols);

#endif
