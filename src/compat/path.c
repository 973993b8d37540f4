// SPDX-License-Identifier: GPL-2.0-only
/*
 * With PREEMPT_RT, d_path() sleeps if it meets a rename or a mount. So there we
 * walk up the tree with no lock. A path that changes meanwhile may come out as a
 * mixture, but the record has the file's inode too.
 */
#include <linux/dcache.h>
#include <linux/fs_struct.h>
#include <linux/lockdep.h>
#include <linux/mount.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "compat/path.h"

/* What stands before a vfsmount. No header says so, and so it is checked at each use. */
struct mount_head {
	struct hlist_node hashed;
	struct mount_head *parent;
	struct dentry *point;
	struct vfsmount mount;
};

/* Text that grows towards the start of its buffer. */
struct backwards {
	char *at;
	const char *limit;
};

static bool prepend(struct backwards *text, const char *words, size_t length)
{
	if (text->at - text->limit < length)
		return false;
	text->at -= length;
	memcpy(text->at, words, length);
	return true;
}

/* A name always ends, even during a rename, but its length may be the other name's. */
static bool prepend_name(struct backwards *text, const struct dentry *dentry)
{
	/* Pairs with the release in the dentry cache: the name is whole. */
	const char *name = smp_load_acquire(&dentry->d_name.name);

	return prepend(text, name, strnlen(name, PATH_MAX)) && prepend(text, "/", 1);
}

/* Goes to where the path's mount is mounted. Fails at the top, or if that makes no sense. */
static bool leave_mount(struct path *path)
{
	struct mount_head *head = container_of(path->mnt, struct mount_head, mount);
	struct mount_head *parent = READ_ONCE(head->parent);
	struct dentry *point = READ_ONCE(head->point);
	struct super_block *of_parent, *of_point;

	if (IS_ENABLED(CONFIG_RANDSTRUCT) || parent == head ||
	    copy_from_kernel_nofault(&of_parent, &parent->mount.mnt_sb, sizeof(of_parent)) ||
	    copy_from_kernel_nofault(&of_point, &point->d_sb, sizeof(of_point)) ||
	    of_parent != of_point)
		return false;
	*path = (struct path){ .mnt = &parent->mount, .dentry = point };
	return true;
}

static bool is_tasks_root(const struct path *path)
{
	return path->mnt == READ_ONCE(current->fs->root.mnt) &&
	       path->dentry == READ_ONCE(current->fs->root.dentry);
}

static bool prepend_path(struct backwards *text, struct path path)
{
	const char *end = text->at;

	for (int steps = 0; steps < PATH_MAX && !is_tasks_root(&path); steps++) {
		if (path.dentry == READ_ONCE(path.mnt->mnt_root)) {
			if (!leave_mount(&path))
				break;
		} else if (IS_ROOT(path.dentry)) {
			break;
		} else if (prepend_name(text, path.dentry)) {
			path.dentry = READ_ONCE(path.dentry->d_parent);
		} else {
			return false;
		}
	}
	return text->at < end || prepend(text, "/", 1);
}

static char *path_without_locks(const struct path *path, char *buffer, int size)
{
	static const char deleted[] = " (deleted)";
	struct backwards text = { buffer + size - 1, buffer };
	struct dentry *dentry = path->dentry;
	/* A memfd, say, which was never in a folder. */
	bool is_loose = IS_ROOT(dentry) && dentry != path->mnt->mnt_root;

	*text.at = '\0';
	if (is_loose || d_unlinked(dentry))
		prepend(&text, deleted, strlen(deleted));
	if (is_loose ? prepend_name(&text, dentry) : prepend_path(&text, *path))
		return text.at;
	return ERR_PTR(-ENAMETOOLONG);
}

char *pmuctl_path_in_probe(const struct path *path, char *buffer, int size)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return path_without_locks(path, buffer, size);
#ifdef CONFIG_LOCKDEP
	/*
	 * On x86 without ftrace, a kprobe runs as an NMI, where lockdep objects to
	 * any shared lock even after lockdep_off().
	 */
	if (in_nmi()) {
		__this_cpu_inc(lockdep_recursion);
		buffer = d_path(path, buffer, size);
		__this_cpu_dec(lockdep_recursion);
		return buffer;
	}
#endif
	return d_path(path, buffer, size);
}
