/* SPDX-License-Identifier: GPL-2.0-only */
/* Ranges of addresses, which may nest or overlap. */
#ifndef PMUCTL_NAMES_SPANS_H
#define PMUCTL_NAMES_SPANS_H

#include <stddef.h>
#include <stdint.h>

struct span {
	uint64_t start;
	uint64_t end;
	uint32_t item;		/* the owner's */
	uint32_t outer;		/* how far back the nearest span lies that covers the start, or 0 */
};

struct spans {
	struct span *spans;	/* to free */
	size_t nr;
};

void spans_add(struct spans *spans, uint64_t start, uint64_t size, uint32_t item);
/* By start, and then by item. */
void spans_sort(struct spans *spans);
/* Makes sorted spans ready for the searches below. */
void spans_link(struct spans *spans);
/* Of those that cover the address, the one that starts last; or NULL. */
const struct span *spans_find_inner(const struct spans *spans, uint64_t address);
/* The next after that one. */
const struct span *spans_find_outer(const struct span *span, uint64_t address);
/* Of those that cover the address, the one with the highest item; or NULL. */
const struct span *spans_find_latest(const struct spans *spans, uint64_t address);

#endif
