/* SPDX-License-Identifier: GPL-2.0-only */
/* An address space. */
#ifndef PMUCTL_ANALYSIS_MAPS_H
#define PMUCTL_ANALYSIS_MAPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	struct object *object;
};

struct maps {
	struct map *sorted;
	size_t nr;
	size_t *nr_owners;	/* or NULL; copies share the array until they change */
};

static inline bool map_has(const struct map *map, uint64_t address)
{
	return address >= map->start && address < map->end;
}

/* What names.h calls a place. */
static inline uint64_t map_place(const struct map *map, uint64_t address)
{
	return address - map->start + map->offset;
}

/* It replaces whatever it overlaps, as mmap does. */
void maps_insert(struct maps *maps, const struct map *map);
const struct map *maps_find(const struct maps *maps, uint64_t address);
void maps_copy(struct maps *to, struct maps *from);
void maps_clear(struct maps *maps);

#endif
