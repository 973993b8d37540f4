/* SPDX-License-Identifier: GPL-2.0-only */
/* Says which CPUs a formula is for: "GenuineIntel-6-6[AC], alder_lake+!pmu:cpu_atom". */
#ifndef PMUCTL_METRICS_MACHINES_H
#define PMUCTL_METRICS_MACHINES_H

#include "metrics/host.h"

/* Names for such lists. Each is judged when it is defined, for each kind of core. */
struct machine_names {
	const struct metric_host *host;
	struct machine_name *names;
	size_t nr;
};

/*
 * Sets bit n of kinds if the host's kind n is in the list. Returns NULL, or a message
 * to free and the offset that it is about.
 */
char *machines_match(const struct machine_names *names, const char *list, uint64_t *kinds,
		     size_t *offset);
/* A later definition hides an earlier one. */
void machines_define(struct machine_names *names, const char *name, uint64_t kinds);
void machines_free(struct machine_names *names);

#endif
