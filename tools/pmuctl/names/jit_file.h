/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a process keeps its /tmp/perf-PID.map, and whether the file there is its own. */
#ifndef PMUCTL_NAMES_JIT_FILE_H
#define PMUCTL_NAMES_JIT_FILE_H

#include <sys/types.h>

#include "names/build_id.h"

struct jit_file {
	int directory;	/* the process's /tmp, to close; or -1 */
	pid_t pid;	/* or 0 if it is gone */
	pid_t own_pid;	/* in its own namespace */
	uid_t user;
	time_t born;
};

/* A recording lists these in place of a map's id, so that no reader takes the file on trust. */
extern const struct build_id jit_file_too_old;
extern const struct build_id jit_file_of_two;

/* Returns false if the process is gone, or not ours to look at. */
bool jit_file_locate(struct jit_file *file, pid_t pid);
/* Fails with EPERM for a stranger's file, and with ESTALE for an earlier process's. */
int jit_file_open(const struct jit_file *file);

#endif
