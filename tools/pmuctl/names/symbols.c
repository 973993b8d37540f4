// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "names/demangle.h"
#include "names/symbols.h"
#include "util/memory.h"

#define KIND_MASK	0x0f
#define SIZELESS	0x10

/* Made only for symbols that are hit, since demangling is slow and names get long. */
struct shown {
	uint32_t item;
	struct function function;
	char *demangled;
};

static void add(struct symbols *symbols, uint64_t start, uint64_t size, int flags, const char *name)
{
	size_t at = symbols->text_size, length = strlen(name);

	if (at > UINT32_MAX)
		return;
	symbols->text_size += 1 + length + 1;
	if (symbols->text_size > symbols->text_capacity) {
		symbols->text_capacity = 2 * symbols->text_size;
		symbols->text = check_memory(realloc(symbols->text, symbols->text_capacity));
	}
	symbols->text[at] = (char)flags;
	memcpy(symbols->text + at + 1, name, length + 1);
	spans_add(&symbols->spans, start, size, at);
}

void symbols_add(struct symbols *symbols, uint64_t start, uint64_t size, enum symbol_kind kind,
		 const char *name)
{
	add(symbols, start, size, kind, name);
}

void symbols_add_sizeless(struct symbols *symbols, uint64_t start, uint64_t size,
			  enum symbol_kind kind, const char *name)
{
	add(symbols, start, size, (int)kind | SIZELESS, name);
}

static enum symbol_kind kind_of(const struct symbols *symbols, const struct span *span)
{
	return symbols->text[span->item] & KIND_MASK;
}

static bool is_sizeless(const struct symbols *symbols, const struct span *span)
{
	return symbols->text[span->item] & SIZELESS;
}

/*
 * Of the symbols at one address, a sizeless one counts only if none has a size, and then only
 * the last, as in perf. sized_end is the furthest that a symbol with a size has reached.
 */
static void size_aliases(struct symbols *symbols, struct span *first, struct span *next,
			 uint64_t limit, uint64_t *sized_end)
{
	bool inside = first->start < *sized_end, taken = false;

	if (inside)
		limit = MIN(limit, *sized_end);
	for (const struct span *span = first; span < next; span++) {
		if (!is_sizeless(symbols, span) && span->end > span->start) {
			*sized_end = MAX(*sized_end, span->end);
			taken = true;
		}
	}
	while (next > first) {
		struct span *span = --next;

		if (!is_sizeless(symbols, span))
			continue;
		if (taken || (inside && kind_of(symbols, span) == SYMBOL_LABEL)) {
			span->end = span->start;
		} else {
			span->end = MIN(span->end, limit);
			taken = true;
		}
	}
}

void symbols_finish(struct symbols *symbols)
{
	struct span *spans = symbols->spans.spans;
	size_t nr = symbols->spans.nr;
	uint64_t sized_end = 0;

	spans_sort(&symbols->spans);
	for (size_t first = 0, next = 0; first < nr; first = next) {
		while (next < nr && spans[next].start == spans[first].start)
			next++;
		size_aliases(symbols, spans + first, spans + next,
			     next < nr ? spans[next].start : UINT64_MAX, &sized_end);
	}
	spans_link(&symbols->spans);
	symbols->shown = (struct index){ sizeof(uint32_t), sizeof(struct shown) };
}

const char *symbols_name(const struct symbols *symbols, const struct span *span)
{
	return symbols->text + span->item + 1;
}

const struct span *symbols_find_name(const struct symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->spans.nr; i++) {
		if (!strcmp(symbols_name(symbols, &symbols->spans.spans[i]), name))
			return &symbols->spans.spans[i];
	}
	return NULL;
}

void symbols_shift(struct symbols *symbols, uint64_t shift)
{
	for (size_t i = 0; i < symbols->spans.nr; i++) {
		symbols->spans.spans[i].start += shift;
		symbols->spans.spans[i].end += shift;
	}
}

static const struct function *show(struct symbols *symbols, const struct span *span)
{
	struct shown *shown = index_get(&symbols->shown, &span->item);
	const char *name = symbols_name(symbols, span);

	if (!shown->function.name) {
		shown->demangled = symbols->demangles ? demangle(name) : NULL;
		shown->function.name = shown->demangled ? shown->demangled : name;
		shown->function.start = span->start;
	}
	return &shown->function;
}

/* perf's choice: by binding, then the fewest leading underscores, then the longest. */
static bool is_worse_alias(struct symbols *symbols, const struct span *a, const struct span *b)
{
	const char *left, *right;

	if (kind_of(symbols, a) != kind_of(symbols, b))
		return kind_of(symbols, a) > kind_of(symbols, b);
	left = show(symbols, a)->name;
	right = show(symbols, b)->name;
	if (strspn(left, "_") != strspn(right, "_"))
		return strspn(left, "_") > strspn(right, "_");
	return strlen(left) < strlen(right);
}

static const struct span *find_best_alias(struct symbols *symbols, uint64_t place)
{
	const struct span *best = spans_find_inner(&symbols->spans, place), *alias = best;

	while (alias && (alias = spans_find_outer(alias, place)) && alias->start == best->start) {
		if (!is_worse_alias(symbols, alias, best))
			best = alias;
	}
	return best;
}

const struct function *symbols_find(struct symbols *symbols, uint64_t place)
{
	const struct span *span = symbols->latest_wins ? spans_find_latest(&symbols->spans, place) :
						       find_best_alias(symbols, place);

	return span ? show(symbols, span) : NULL;
}

void symbols_free(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->shown.nr; i++)
		free(((struct shown *)symbols->shown.items[i])->demangled);
	index_free(&symbols->shown);
	free(symbols->spans.spans);
	free(symbols->text);
	*symbols = (struct symbols){};
}
