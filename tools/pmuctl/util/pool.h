/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of items that are found by keys of any size. */
#ifndef PMUCTL_UTIL_POOL_H
#define PMUCTL_UTIL_POOL_H

#include <stddef.h>

/* Set the first and zero the rest. An item is a head of this size, and then its key. */
struct pool {
	size_t head_size;
	void **items;		/* in the order of their making; they never move */
	size_t nr;
	struct pool_slot *slots;
	size_t nr_slots;
};

void *pool_find(const struct pool *pool, const void *key, size_t size);
/* Finds it, or makes it with its head zeroed. A key must have no padding. */
void *pool_get(struct pool *pool, const void *key, size_t size);
/* For a pool with no heads: equal strings get one address. NULL stays NULL. */
const char *pool_string(struct pool *pool, const char *string);
/* Leaves it empty, and fit for use. */
void pool_free(struct pool *pool);

#endif
