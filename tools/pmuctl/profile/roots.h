/* SPDX-License-Identifier: GPL-2.0-only */
/* The root directories of containers, held so that their files can be found after an exit. */
#ifndef PMUCTL_PROFILE_ROOTS_H
#define PMUCTL_PROFILE_ROOTS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct root_key {
	uint64_t mount;
	uint64_t inode;
};

struct root {
	struct root_key key;
	int fd;
	int mounts;	/* its namespace, without which it would lose what is mounted below */
	pid_t pid;	/* whose root it is, or 0 once that is no longer so */
};

struct roots {
	struct root_key own;
	struct root *held;
	size_t nr, room;
};

void roots_init(struct roots *roots);
/* Returns NULL if the task has our own root, or is gone. A root lasts until the next call. */
const struct root *roots_hold(struct roots *roots, pid_t tid);
/* Returns a descriptor to borrow, or -1. */
int roots_find(const struct roots *roots, const struct root_key *key);
/* Lets go of those that were out of use at the sweep before, too. */
void roots_sweep(struct roots *roots);
void roots_free(struct roots *roots);

#endif
