/* SPDX-License-Identifier: GPL-2.0-only */
/* Functions by address. */
#ifndef PMUCTL_ANALYSIS_SYMBOLS_H
#define PMUCTL_ANALYSIS_SYMBOLS_H

#include <stddef.h>
#include <stdint.h>

enum binding { BINDING_GLOBAL, BINDING_LOCAL, BINDING_WEAK };

struct symbol {
	uint64_t start;
	uint64_t size;
	enum binding binding;
	char *name;
};

struct symbols {
	struct symbol *sorted;
	size_t nr;
};

void symbols_add(struct symbols *symbols, uint64_t start, uint64_t size,
		 enum binding binding, const char *name);
/* Call it after the last add. Of a function's names, it keeps perf's choice. */
void symbols_sort(struct symbols *symbols);
/* Returns NULL for an address outside them all. */
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);
void symbols_free(struct symbols *symbols);

#endif
