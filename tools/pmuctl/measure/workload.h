/* SPDX-License-Identifier: GPL-2.0-only */
/* The command that is measured. */
#ifndef PMUCTL_MEASURE_WORKLOAD_H
#define PMUCTL_MEASURE_WORKLOAD_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct workload {
	const char *name;
	pid_t pid;
	int go;			/* a byte written here lets it exec */
	int failure;		/* gives an errno, or nothing if it did */
	bool terminated;
	bool exited;
	int status;		/* as a shell would give it */
	struct rusage usage;
};

/* Forks, and leaves the child waiting. It exits if we do so first. */
void workload_prepare(struct workload *workload, char **command);
/* Returns once it runs. If it cannot, this exits with 126 or 127. */
void workload_release(struct workload *workload);
/* Sends it SIGTERM. To die of that is then no failure. */
void workload_terminate(struct workload *workload);
/* Returns true if it has exited, and fills in the last three fields. */
bool workload_reap(struct workload *workload);

#endif
