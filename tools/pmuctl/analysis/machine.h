/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded machine's tasks and mappings, as of the latest record. */
#ifndef PMUCTL_ANALYSIS_MACHINE_H
#define PMUCTL_ANALYSIS_MACHINE_H

#include "analysis/maps.h"
#include "analysis/objects.h"
#include "analysis/replay.h"

#define COMMAND_SIZE 32

struct machine {
	struct index threads;
	struct index processes;
	struct maps kernel_maps;
	struct objects objects;
};

/* Where a sample fell. It has no padding, so that it can be a key. */
struct location {
	char command[COMMAND_SIZE];
	const struct object *object;	/* or NULL */
	const struct symbol *symbol;	/* or NULL */
	uint64_t place;			/* if there is no symbol */
	uint64_t in_kernel;
};

void machine_init(struct machine *machine, const struct recording *recording);
/* Takes any record, and ignores those that are not side-band. */
void machine_apply(struct machine *machine, const struct record *record);
void machine_locate(struct machine *machine, const struct record *sample,
		    struct location *location);
void machine_free(struct machine *machine);

#endif
