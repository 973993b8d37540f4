/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_COMPAT_PATH_H
#define PMUCTL_COMPAT_PATH_H

#include <linux/path.h>

/* As d_path(), but under RCU in a kprobe, where the task holds none of the locks of paths. */
char *pmuctl_path_in_probe(const struct path *path, char *buffer, int size);

#endif
