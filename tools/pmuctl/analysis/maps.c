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

void maps_insert(struct maps *maps, const struct map *map)
{
	size_t first, last;

	if (map->end <= map->start)
		return;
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

void maps_copy(struct maps *to, const struct maps *from)
{
	maps_clear(to);
	for (size_t i = 0; i < from->nr; i++)
		insert_at(to, i, from->sorted[i]);
}

void maps_clear(struct maps *maps)
{
	free(maps->sorted);
	*maps = (struct maps){};
}
