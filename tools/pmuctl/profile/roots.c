// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/roots.h"
#include "util/descriptors.h"
#include "util/memory.h"
#include "util/proc.h"

#define MOST_ROOTS 256UL

static bool read_key(struct root_key *key, int directory, const char *path)
{
	struct statx status;

	if (statx(directory, path, AT_EMPTY_PATH, STATX_INO | STATX_MNT_ID, &status))
		return false;
	*key = (struct root_key){ status.stx_mnt_id, status.stx_ino };
	return true;
}

static bool read_key_of_task(struct root_key *key, pid_t tid)
{
	char path[PROC_PATH_SIZE];

	return read_key(key, AT_FDCWD, proc_path(path, tid, "root"));
}

static bool are_equal(const struct root_key *a, const struct root_key *b)
{
	return a->mount == b->mount && a->inode == b->inode;
}

static struct root *find(const struct roots *roots, const struct root_key *key)
{
	for (size_t i = 0; i < roots->nr; i++) {
		if (are_equal(&roots->held[i].key, key))
			return &roots->held[i];
	}
	return NULL;
}

static void drop(struct roots *roots, struct root *root)
{
	close(root->fd);
	descriptors_close(&root->mounts);
	*root = roots->held[--roots->nr];
}

void roots_init(struct roots *roots)
{
	/* Each takes two descriptors. */
	*roots = (struct roots){ .room = descriptors_share(2 * MOST_ROOTS) / 2 };
	roots->held = allocate(roots->room, sizeof(*roots->held));
	read_key(&roots->own, AT_FDCWD, "/");
}

static const struct root *add(struct roots *roots, pid_t tid)
{
	struct root root = { .pid = tid };
	char path[PROC_PATH_SIZE];

	root.fd = open(proc_path(path, tid, "root"), O_PATH | O_CLOEXEC);
	if (root.fd < 0)
		return NULL;
	read_key(&root.key, root.fd, "");
	root.mounts = open(proc_path(path, tid, "ns/mnt"), O_PATH | O_CLOEXEC);

	if (roots->nr == roots->room)
		drop(roots, &roots->held[tid % roots->nr]);
	roots->held[roots->nr] = root;
	return &roots->held[roots->nr++];
}

const struct root *roots_hold(struct roots *roots, pid_t tid)
{
	struct root_key key;
	struct root *root;

	if (!read_key_of_task(&key, tid) || are_equal(&key, &roots->own))
		return NULL;
	root = find(roots, &key);
	if (!root)
		return add(roots, tid);
	/* The first to be seen is likely to live longest. */
	if (!root->pid)
		root->pid = tid;
	return root;
}

int roots_find(const struct roots *roots, const struct root_key *key)
{
	const struct root *root = find(roots, key);

	return root ? root->fd : -1;
}

void roots_sweep(struct roots *roots)
{
	for (size_t i = roots->nr; i--;) {
		struct root *root = &roots->held[i];
		struct root_key key;

		if (!root->pid)
			drop(roots, root);
		else if (!read_key_of_task(&key, root->pid) || !are_equal(&key, &root->key))
			root->pid = 0;
	}
}

void roots_free(struct roots *roots)
{
	while (roots->nr)
		drop(roots, roots->held);
	free(roots->held);
}
