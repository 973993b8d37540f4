/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds cgroups in the cgroup2 file system. A mistake ends the program. */
#ifndef PMUCTL_MEASURE_CGROUPFS_H
#define PMUCTL_MEASURE_CGROUPFS_H

#include "util/index.h"
#include "util/words.h"

struct cgroupfs {
	char *mount;
	struct index opened;
};

/* This also raises our limit on open files, so fork the command first. */
void cgroupfs_init(struct cgroupfs *fs);
/*
 * The name is relative to the mount, or a full path. All names of a cgroup give
 * the same descriptor, which stays open. Returns -1 if there is no such cgroup.
 */
int cgroupfs_open(struct cgroupfs *fs, const char *name);
/* Adds the cgroups that a basic regular expression matches. The root is "/". */
void cgroupfs_match(const struct cgroupfs *fs, const char *pattern, struct words *matches);

#endif
