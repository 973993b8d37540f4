// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "names/spans.h"
#include "util/memory.h"

void spans_add(struct spans *spans, uint64_t start, uint64_t size, uint32_t item)
{
	uint64_t end = size < UINT64_MAX - start ? start + size : UINT64_MAX;

	spans->spans = grow(spans->spans, spans->nr, sizeof(*spans->spans));
	spans->spans[spans->nr++] = (struct span){ start, end, item };
}

static int compare_spans(const void *a, const void *b)
{
	const struct span *left = a, *right = b;

	if (left->start != right->start)
		return left->start < right->start ? -1 : 1;
	return (left->item > right->item) - (left->item < right->item);
}

void spans_sort(struct spans *spans)
{
	/* The kernel's many symbols come in order. */
	for (size_t i = 1; i < spans->nr; i++) {
		if (compare_spans(&spans->spans[i - 1], &spans->spans[i]) > 0) {
			qsort(spans->spans, spans->nr, sizeof(*spans->spans), compare_spans);
			return;
		}
	}
}

static const struct span *first_to_cover(const struct span *span, uint64_t address)
{
	while (span->end <= address) {
		if (!span->outer)
			return NULL;
		span -= span->outer;
	}
	return span;
}

void spans_link(struct spans *spans)
{
	for (size_t i = 1; i < spans->nr; i++) {
		struct span *span = &spans->spans[i];
		const struct span *outer = first_to_cover(span - 1, span->start);

		span->outer = outer ? span - outer : 0;
	}
}

const struct span *spans_find_inner(const struct spans *spans, uint64_t address)
{
	size_t low = 0, high = spans->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (spans->spans[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? first_to_cover(&spans->spans[low - 1], address) : NULL;
}

const struct span *spans_find_outer(const struct span *span, uint64_t address)
{
	return span->outer ? first_to_cover(span - span->outer, address) : NULL;
}

const struct span *spans_find_latest(const struct spans *spans, uint64_t address)
{
	const struct span *latest = spans_find_inner(spans, address);

	for (const struct span *span = latest; span; span = spans_find_outer(span, address)) {
		if (span->item > latest->item)
			latest = span;
	}
	return latest;
}
