// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "names/demangle.h"
#include "names/table.h"
#include "util/memory.h"

#define KIND_MASK	0x0f
#define SIZELESS	0x10

/* Made only for symbols that are hit, since demangling is slow and names get long. */
struct shown {
	uint32_t item;
	struct function function;
	char *demangled;
};

static void add(struct table *table, uint64_t start, uint64_t size, int flags, const char *name)
{
	size_t at = table->text_size, length = strlen(name);

	if (at > UINT32_MAX)
		return;
	table->text_size += 1 + length + 1;
	if (table->text_size > table->text_capacity) {
		table->text_capacity = 2 * table->text_size;
		table->text = check_memory(realloc(table->text, table->text_capacity));
	}
	table->text[at] = (char)flags;
	memcpy(table->text + at + 1, name, length + 1);
	spans_add(&table->spans, start, size, at);
}

void table_add(struct table *table, uint64_t start, uint64_t size, enum symbol_kind kind,
	       const char *name)
{
	add(table, start, size, kind, name);
}

void table_add_sizeless(struct table *table, uint64_t start, uint64_t size, enum symbol_kind kind,
			const char *name)
{
	add(table, start, size, (int)kind | SIZELESS, name);
}

static enum symbol_kind kind_of(const struct table *table, const struct span *span)
{
	return table->text[span->item] & KIND_MASK;
}

static bool is_sizeless(const struct table *table, const struct span *span)
{
	return table->text[span->item] & SIZELESS;
}

/*
 * Of the symbols at one address, a sizeless one counts only if none has a size, and then only
 * the last, as in perf. sized_end is the furthest that a symbol with a size has reached.
 */
static void size_aliases(struct table *table, struct span *first, struct span *next, uint64_t limit,
			 uint64_t *sized_end)
{
	bool inside = first->start < *sized_end, taken = false;

	if (inside)
		limit = MIN(limit, *sized_end);
	for (const struct span *span = first; span < next; span++) {
		if (!is_sizeless(table, span) && span->end > span->start) {
			*sized_end = MAX(*sized_end, span->end);
			taken = true;
		}
	}
	while (next > first) {
		struct span *span = --next;

		if (!is_sizeless(table, span))
			continue;
		if (taken || (inside && kind_of(table, span) == SYMBOL_LABEL)) {
			span->end = span->start;
		} else {
			span->end = MIN(span->end, limit);
			taken = true;
		}
	}
}

void table_finish(struct table *table)
{
	struct span *spans = table->spans.spans;
	size_t nr = table->spans.nr;
	uint64_t sized_end = 0;

	spans_sort(&table->spans);
	for (size_t first = 0, next = 0; first < nr; first = next) {
		while (next < nr && spans[next].start == spans[first].start)
			next++;
		size_aliases(table, spans + first, spans + next,
			     next < nr ? spans[next].start : UINT64_MAX, &sized_end);
	}
	spans_link(&table->spans);
	table->shown = (struct index){ sizeof(uint32_t), sizeof(struct shown) };
}

const char *table_name(const struct table *table, const struct span *span)
{
	return table->text + span->item + 1;
}

const struct span *table_find_name(const struct table *table, const char *name)
{
	for (size_t i = 0; i < table->spans.nr; i++) {
		if (!strcmp(table_name(table, &table->spans.spans[i]), name))
			return &table->spans.spans[i];
	}
	return NULL;
}

void table_shift(struct table *table, uint64_t shift)
{
	for (size_t i = 0; i < table->spans.nr; i++) {
		table->spans.spans[i].start += shift;
		table->spans.spans[i].end += shift;
	}
}

static const struct function *show(struct table *table, const struct span *span)
{
	struct shown *shown = index_get(&table->shown, &span->item);
	const char *name = table_name(table, span);

	if (!shown->function.name) {
		shown->demangled = table->demangles ? demangle(name) : NULL;
		shown->function.name = shown->demangled ? shown->demangled : name;
		shown->function.start = span->start;
	}
	return &shown->function;
}

/* perf's choice: by binding, then the fewest leading underscores, then the longest. */
static bool is_worse_alias(struct table *table, const struct span *a, const struct span *b)
{
	const char *left, *right;

	if (kind_of(table, a) != kind_of(table, b))
		return kind_of(table, a) > kind_of(table, b);
	left = show(table, a)->name;
	right = show(table, b)->name;
	if (strspn(left, "_") != strspn(right, "_"))
		return strspn(left, "_") > strspn(right, "_");
	return strlen(left) < strlen(right);
}

static const struct span *find_best_alias(struct table *table, uint64_t place)
{
	const struct span *best = spans_find_inner(&table->spans, place), *alias = best;

	while (alias && (alias = spans_find_outer(alias, place)) && alias->start == best->start) {
		if (!is_worse_alias(table, alias, best))
			best = alias;
	}
	return best;
}

const struct function *table_find(struct table *table, uint64_t place)
{
	const struct span *span = table->latest_wins ? spans_find_latest(&table->spans, place) :
						       find_best_alias(table, place);

	return span ? show(table, span) : NULL;
}

void table_clear(struct table *table)
{
	for (size_t i = 0; i < table->shown.nr; i++)
		free(((struct shown *)table->shown.items[i])->demangled);
	index_free(&table->shown);
	free(table->spans.spans);
	free(table->text);
	*table = (struct table){};
}
