/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens the very file that a process mapped, wherever it is now. */
#ifndef PMUCTL_PROFILE_MAPPED_H
#define PMUCTL_PROFILE_MAPPED_H

#include <stdbool.h>
#include <sys/stat.h>

#include "profile/format.h"
#include "profile/roots.h"

/* What an MMAP2 record says. */
struct mapping {
	const struct map2_body *body;
	const char *path;
	uint64_t time;		/* or 0 for one that is there now */
	pid_t tid;		/* by which /proc knows the process, or 0 */
};

struct mapped_file {
	int fd;			/* to close */
	struct statx status;
	struct root_key root;	/* that its path is below, if not ours */
	bool denied;		/* it may be there, but we lack the right or a descriptor */
};

/* The cheap way, which opens nothing: whether it is at its path for us too. */
bool mapped_is_here(struct statx *status, const struct mapping *mapping);
/* Fails unless the file has the recorded inode, and has not changed since it was mapped. */
bool mapped_open(struct mapped_file *file, const struct mapping *mapping, struct roots *roots);

#endif
