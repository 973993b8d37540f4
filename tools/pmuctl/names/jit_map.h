/* SPDX-License-Identifier: GPL-2.0-only */
/* The file in which a JIT lists the code that it has made. */
#ifndef PMUCTL_NAMES_JIT_MAP_H
#define PMUCTL_NAMES_JIT_MAP_H

#include <stdint.h>

/*
 * Opens a process's /tmp/perf-PID.map; while it lives, as it sees both /tmp and its pid. Returns
 * -1, with EPERM for a file that is neither ours nor root's, which anybody could have put there.
 */
int jit_map_open(uint32_t pid);
/* The same for a path below a root. */
int jit_map_open_path(int root, const char *path);
/* Only the part that goes by the living process. */
int jit_map_open_inside(uint32_t pid);

#endif
