// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "analysis/maps.h"
#include "util/memory.h"

/* The first that ends above the address, or nr. */
static size_t position_of(const struct maps *maps, uint64_t address)
{
	size_t low = 0, high = maps->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (maps->sorted[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void insert_at(struct maps *maps, size_t at, struct map map)
{
	maps->sorted = grow(maps->sorted, maps->nr, sizeof(map));
	memmove(&maps->sorted[at + 1], &maps->sorted[at], (maps->nr++ - at) * sizeof(map));
	maps->sorted[at] = map;
}

/* Makes the address a border, and returns the position of the first map after it. */
static size_t split_at(struct maps *maps, uint64_t address)
{
	size_t at = position_of(maps, address);
	struct map upper;

	if (at == maps->nr || maps->sorted[at].start >= address)
		return at;
	upper = maps->sorted[at];
	upper.offset += address - upper.start;
	upper.start = address;
	maps->sorted[at].end = address;
	insert_at(maps, at + 1, upper);
	return at + 1;
}

static void unshare_maps(struct maps *maps)
{
	struct maps own = {};

	if (!maps->nr_owners)
		return;
	for (size_t i = 0; i < maps->nr; i++)
		insert_at(&own, i, maps->sorted[i]);
	maps_clear(maps);
	*maps = own;
}

void maps_insert(struct maps *maps, const struct map *map)
{
	size_t first, last;

	if (map->end <= map->start)
		return;
	unshare_maps(maps);
	first = split_at(maps, map->start);
	last = split_at(maps, map->end);
	if (last > first) {
		memmove(&maps->sorted[first], &maps->sorted[last],
			(maps->nr - last) * sizeof(*map));
		maps->nr -= last - first;
	}
	insert_at(maps, first, *map);
}

const struct map *maps_find(const struct maps *maps, uint64_t address)
{
	size_t at = position_of(maps, address);

	return at < maps->nr && maps->sorted[at].start <= address ? &maps->sorted[at] : NULL;
}

void maps_copy(struct maps *to, struct maps *from)
{
	maps_clear(to);
	if (!from->nr_owners) {
		from->nr_owners = allocate(1, sizeof(*from->nr_owners));
		*from->nr_owners = 1;
	}
	++*from->nr_owners;
	*to = *from;
}

void maps_clear(struct maps *maps)
{
	if (!maps->nr_owners || !--*maps->nr_owners) {
		free(maps->sorted);
		free(maps->nr_owners);
	}
	*maps = (struct maps){};
}
