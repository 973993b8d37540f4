// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "analysis/symbols.h"
#include "util/memory.h"

void symbols_add(struct symbols *symbols, uint64_t start, uint64_t size,
		 enum binding binding, const char *name)
{
	symbols->sorted = grow(symbols->sorted, symbols->nr, sizeof(*symbols->sorted));
	symbols->sorted[symbols->nr++] =
		(struct symbol){ start, size, binding, copy_string(name) };
}

/* By address, and then the best name first. */
static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;
	int order;

	if (left->start != right->start)
		return left->start < right->start ? -1 : 1;
	order = (int)left->binding - (int)right->binding;
	if (!order)
		order = (int)strspn(left->name, "_") - (int)strspn(right->name, "_");
	if (!order)
		order = (int)strlen(right->name) - (int)strlen(left->name);
	return order ? order : strcmp(left->name, right->name);
}

void symbols_sort(struct symbols *symbols)
{
	size_t kept = 1;

	if (!symbols->nr)
		return;
	qsort(symbols->sorted, symbols->nr, sizeof(*symbols->sorted), compare_symbols);
	for (size_t i = 1; i < symbols->nr; i++) {
		if (symbols->sorted[i].start == symbols->sorted[kept - 1].start)
			free(symbols->sorted[i].name);
		else
			symbols->sorted[kept++] = symbols->sorted[i];
	}
	symbols->nr = kept;
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->nr;
	const struct symbol *before;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->sorted[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	before = low ? &symbols->sorted[low - 1] : NULL;
	return before && address - before->start < before->size ? before : NULL;
}

void symbols_free(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->nr; i++)
		free(symbols->sorted[i].name);
	free(symbols->sorted);
}
