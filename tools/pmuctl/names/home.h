/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's own directories. Under sudo, the environment may still name another user's. */
#ifndef PMUCTL_NAMES_HOME_H
#define PMUCTL_NAMES_HOME_H

#include <stdbool.h>

/* These are to free, or NULL. */
char *home_cache_path(void);
char *home_perf_cache_path(void);
/* Returns -1 with EPERM for a directory that is not ours alone to write to. */
int home_open_private(const char *path, bool create);

#endif
