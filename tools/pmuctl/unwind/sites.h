/* SPDX-License-Identifier: GPL-2.0-only */
/* Remembers what libdw has worked out for each instruction, for all processes at once. */
#ifndef PMUCTL_UNWIND_SITES_H
#define PMUCTL_UNWIND_SITES_H

#include "analysis/maps.h"
#include "unwind/tables.h"

struct site {
	struct site_key {
		struct object *object;
		const struct isa *isa;
		uint64_t place;
	} key;
	struct tables *tables;	/* or NULL */
	struct rule *rule;		/* or NULL */
};

struct sites {
	struct names *names;
	struct index programs;
	struct index sites;
};

void sites_init(struct sites *sites, struct names *names);
const struct site *sites_find(struct sites *sites, const struct isa *isa, const struct map *map,
			      uint64_t address);
/* Forgets all if there are too many. Sites last until then. */
void sites_trim(struct sites *sites);
void sites_free(struct sites *sites);

#endif
