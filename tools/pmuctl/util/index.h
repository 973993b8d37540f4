/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of items of one size, found by their first bytes. */
#ifndef PMUCTL_UTIL_INDEX_H
#define PMUCTL_UTIL_INDEX_H

#include <stddef.h>

/* Set the first two and zero the rest. A key must have no padding. */
struct index {
	size_t key_size;
	size_t item_size;
	void **items;		/* in the order of their making; they never move */
	size_t nr;
	void **slots;
	size_t nr_slots;
};

void *index_find(const struct index *index, const void *key);
/* Finds it, or makes it with all but the key zeroed. */
void *index_get(struct index *index, const void *key);
void index_free(struct index *index);

#endif
