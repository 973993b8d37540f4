// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "unwind/sites.h"

#define MAX_PROGRAMS	4096		/* each takes a mapping or two */
#define MAX_SITES	(256UL * 1024)	/* at some 250 bytes */

void sites_init(struct sites *sites, struct names *names)
{
	*sites = (struct sites){
		.names = names,
		.programs = { sizeof(struct site_key), sizeof(struct site) },
		.sites = { sizeof(struct site_key), sizeof(struct site) },
	};
}

/* A program is kept as a site with no place and no rule. */
static struct tables *get_tables(struct sites *sites, const struct site_key *wanted)
{
	struct site_key key = { wanted->object, wanted->isa };
	struct site *site = index_find(&sites->programs, &key);

	if (!site) {
		site = index_get(&sites->programs, &key);
		site->tables = tables_open(sites->names, key.object, key.isa);
	}
	return site->tables;
}

const struct site *sites_find(struct sites *sites, const struct isa *isa, const struct map *map,
			      uint64_t address)
{
	struct site_key key = { map->object, isa, map_place(map, address) };
	struct site *site = index_find(&sites->sites, &key);

	if (site)
		return site;
	site = index_get(&sites->sites, &key);
	site->tables = get_tables(sites, &key);
	if (site->tables)
		site->rule = tables_find_rule(site->tables, key.place);
	return site;
}

void sites_trim(struct sites *sites)
{
	if (sites->programs.nr < MAX_PROGRAMS && sites->sites.nr < MAX_SITES)
		return;
	sites_free(sites);
	sites_init(sites, sites->names);
}

void sites_free(struct sites *sites)
{
	for (size_t i = 0; i < sites->sites.nr; i++)
		free(((struct site *)sites->sites.items[i])->rule);
	for (size_t i = 0; i < sites->programs.nr; i++)
		tables_close(((struct site *)sites->programs.items[i])->tables);
	index_free(&sites->sites);
	index_free(&sites->programs);
}
