// SPDX-License-Identifier: GPL-2.0-only
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "util/hash.h"
#include "util/memory.h"
#include "util/pool.h"

struct pool_slot {
	char *item;
	uint32_t hash;
	uint32_t size;
};

/* Where the key is, or would go. */
static struct pool_slot *slot_for(const struct pool *pool, const void *key, size_t size,
				  uint32_t hash)
{
	size_t mask = pool->nr_slots - 1;

	for (size_t at = hash & mask;; at = (at + 1) & mask) {
		struct pool_slot *slot = &pool->slots[at];

		if (!slot->item || (slot->hash == hash && slot->size == size &&
				    !memcmp(slot->item + pool->head_size, key, size)))
			return slot;
	}
}

void *pool_find(const struct pool *pool, const void *key, size_t size)
{
	return pool->nr ? slot_for(pool, key, size, hash_bytes(key, size))->item : NULL;
}

static void double_slots(struct pool *pool)
{
	struct pool_slot *old = pool->slots;
	size_t nr_old = pool->nr_slots;

	pool->nr_slots = nr_old ? 2 * nr_old : 16;
	pool->slots = allocate(pool->nr_slots, sizeof(*pool->slots));
	for (size_t i = 0; i < nr_old; i++) {
		if (old[i].item)
			*slot_for(pool, old[i].item + pool->head_size, old[i].size, old[i].hash) =
				old[i];
	}
	free(old);
}

void *pool_get(struct pool *pool, const void *key, size_t size)
{
	uint32_t hash = hash_bytes(key, size);
	struct pool_slot *slot;

	if (2 * pool->nr >= pool->nr_slots)
		double_slots(pool);
	slot = slot_for(pool, key, size, hash);
	if (slot->item)
		return slot->item;

	*slot = (struct pool_slot){ allocate(1, pool->head_size + size), hash, size };
	memcpy(slot->item + pool->head_size, key, size);
	pool->items = grow(pool->items, pool->nr, sizeof(*pool->items));
	pool->items[pool->nr++] = slot->item;
	return slot->item;
}

const char *pool_string(struct pool *pool, const char *string)
{
	return string ? pool_get(pool, string, strlen(string) + 1) : NULL;
}

void pool_free(struct pool *pool)
{
	for (size_t i = 0; i < pool->nr; i++)
		free(pool->items[i]);
	free(pool->items);
	free(pool->slots);
	*pool = (struct pool){ pool->head_size };
}
