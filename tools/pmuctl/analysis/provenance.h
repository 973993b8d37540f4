/* SPDX-License-Identifier: GPL-2.0-only */
/* What the sections at the end of a recording say about it. */
#ifndef PMUCTL_ANALYSIS_PROVENANCE_H
#define PMUCTL_ANALYSIS_PROVENANCE_H

#include "analysis/records.h"
#include "names/build_id.h"
#include "util/pool.h"
#include "util/words.h"

/* Whatever the file does not say is NULL or 0. The strings lie in the file. */
struct provenance {
	const char *hostname;
	const char *release;
	const char *version;	/* of the recorder */
	const char *arch;
	const char *cpu;
	const char *cpu_id;
	uint32_t nr_cpus, nr_online_cpus;
	uint64_t memory_kib;
	struct words command_line;

	/* One moment, in ns since 1970 and by the samples' clock */
	uint64_t wall_time, clock_time;

	struct pool build_ids;
};

void provenance_init(struct provenance *provenance);
/* Takes any feature, and ignores those that it has no use for. It may rename events. */
void provenance_read(struct provenance *provenance, struct recorded_events *events,
		     unsigned int feature, struct cursor section);
/* The kernel's path is KERNEL_MAP_PREFIX. Returns NULL unless the path has exactly one. */
const struct build_id *provenance_find_build_id(const struct provenance *provenance,
						const char *path);
void provenance_free(struct provenance *provenance);

#endif
