// SPDX-License-Identifier: GPL-2.0-only
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "util/hash.h"
#include "util/index.h"
#include "util/memory.h"

/* Where the key is, or would go. */
static void **slot_for(const struct index *index, const void *key)
{
	size_t mask = index->nr_slots - 1, at = hash_bytes(key, index->key_size) & mask;

	while (index->slots[at] && memcmp(index->slots[at], key, index->key_size) != 0)
		at = (at + 1) & mask;
	return &index->slots[at];
}

void *index_find(const struct index *index, const void *key)
{
	return index->nr ? *slot_for(index, key) : NULL;
}

static void double_slots(struct index *index)
{
	free(index->slots);
	index->nr_slots = index->nr_slots ? 2 * index->nr_slots : 16;
	index->slots = allocate(index->nr_slots, sizeof(*index->slots));
	for (size_t i = 0; i < index->nr; i++)
		*slot_for(index, index->items[i]) = index->items[i];
}

void *index_get(struct index *index, const void *key)
{
	void *item = index_find(index, key);

	if (item)
		return item;
	if (2 * index->nr >= index->nr_slots)
		double_slots(index);

	item = memcpy(allocate(1, index->item_size), key, index->key_size);
	*slot_for(index, key) = item;
	index->items = grow(index->items, index->nr, sizeof(*index->items));
	index->items[index->nr++] = item;
	return item;
}

void index_free(struct index *index)
{
	for (size_t i = 0; i < index->nr; i++)
		free(index->items[i]);
	free(index->items);
	free(index->slots);
}
