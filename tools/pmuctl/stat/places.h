/* SPDX-License-Identifier: GPL-2.0-only */
/* Which row each CPU belongs to, and which events it has at all. */
#ifndef PMUCTL_STAT_PLACES_H
#define PMUCTL_STAT_PLACES_H

#include "measure/session.h"
#include "output/counts.h"

struct place {
	bool is_shown;		/* it was online at the start, or has counted since */
	uint64_t key;		/* equal for one row's CPUs; rows are in its order */
	char name[ROW_NAME_SIZE];
};

struct places {
	enum counts_split split;
	const struct event_list *list;
	size_t nr_cpus;
	struct place *of;	/* each CPU */
	bool **cpus_of;		/* each event; NULL if it has them all */
};

/* For the splits by CPU, core, die and socket, after the events are configured. */
void places_init(struct places *places, enum counts_split split, const struct session *session);
/* An event has had time on a CPU. */
void places_note(struct places *places, size_t cpu, size_t event);
bool places_have_event(const struct places *places, size_t cpu, size_t event);
void places_free(struct places *places);

#endif
