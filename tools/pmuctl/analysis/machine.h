/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded machine's tasks and mappings, as of the latest record. */
#ifndef PMUCTL_ANALYSIS_MACHINE_H
#define PMUCTL_ANALYSIS_MACHINE_H

#include "analysis/maps.h"
#include "analysis/recording.h"
#include "names/names.h"

struct machine {
	const struct recording *recording;
	struct names *names;
	struct unwinder *unwinder;
	struct index threads;
	struct index processes;
	struct pool commands;
	struct maps kernel_maps;
	struct process **exited;	/* a ring of the latest */
	size_t nr_exited;
};

/*
 * recording is NULL for live records of this machine. The release and the
 * architecture are the recording's. It keeps no pointer into a record.
 */
void machine_init(struct machine *machine, const struct recording *recording,
		  const struct names_options *options);
/* Takes any record, and ignores those that are not side-band. */
void machine_apply(struct machine *machine, const struct record *record);
/* Equal names have one address. A thread with none is ":TID". */
const char *machine_command(struct machine *machine, uint32_t tid);
/* A process's. The address lasts as long as the machine. */
const struct maps *machine_maps(struct machine *machine, uint32_t pid);
/* Returns NULL if nothing is mapped there. */
const struct map *machine_find_map(struct machine *machine, uint32_t pid, uint64_t address,
				   bool in_kernel);
void machine_free(struct machine *machine);

#endif
