// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "names/files.h"
#include "profile/mapped.h"
#include "profile/proc.h"
#include "util/clock.h"
#include "util/proc.h"

static void describe_own_mapping(struct map2_body *found, const void *start)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL;
	size_t capacity;

	if (!maps)
		return;
	while (found->map.start != (uintptr_t)start && getline(&line, &capacity, maps) > 0)
		proc_parse_map(line, found);
	free(line);
	fclose(maps);
}

static bool shows_inode(const struct statx *status, const struct map2_body *body)
{
	return status->stx_ino == body->inode && status->stx_dev_major == body->major &&
	       status->stx_dev_minor == body->minor;
}

/* On btrfs and some overlays, stat() gives other numbers than a mapping has. So map it. */
static bool has_inode(const struct mapped_file *file, const struct map2_body *body)
{
	struct map2_body own = {};
	void *start;

	if (shows_inode(&file->status, body))
		return true;

	start = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file->fd, 0);
	if (start == MAP_FAILED)
		return false;
	describe_own_mapping(&own, start);
	munmap(start, 1);
	return own.inode == body->inode && own.major == body->major && own.minor == body->minor;
}

/* Not every file system tells. */
static bool has_generation(int fd, uint64_t recorded)
{
	long generation = 0;

	return !recorded || ioctl(fd, FS_IOC_GETVERSION, &generation) ||
	       (uint32_t)generation == (uint32_t)recorded;
}

/* A time in the future tells only of a clock that was wrong. */
static bool is_since(struct statx_timestamp stamp, uint64_t time)
{
	uint64_t then = stamp.tv_sec * NS_PER_SECOND + stamp.tv_nsec;
	uint64_t elapsed = clock_read(CLOCK_MONOTONIC) - time, today = clock_read(CLOCK_REALTIME);

	return time && then <= today && today - then < elapsed;
}

bool mapped_is_here(struct statx *status, const struct mapping *mapping)
{
	return !statx(AT_FDCWD, mapping->path, AT_NO_AUTOMOUNT, STATX_BASIC_STATS, status) &&
	       shows_inode(status, mapping->body) && !is_since(status->stx_ctime, mapping->time);
}

/*
 * The ctime betrays every change, but moves when a file is deleted, too. If the
 * process itself leads to the file, it is enough that the contents are older.
 */
static bool try_file(struct mapped_file *file, const struct mapping *mapping, int root,
		     const char *path, bool by_process)
{
	file->fd = open_regular(root, "%s", path);
	if (file->fd < 0) {
		file->denied |= (errno == EACCES && !by_process) || errno == EMFILE ||
				errno == ENFILE;
		return false;
	}
	if (!statx(file->fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_MNT_ID, &file->status) &&
	    has_inode(file, mapping->body) && has_generation(file->fd, mapping->body->generation) &&
	    !is_since(by_process ? file->status.stx_mtime : file->status.stx_ctime, mapping->time))
		return true;
	close(file->fd);
	return false;
}

static bool try_root(struct mapped_file *file, const struct mapping *mapping,
		     const struct root *root)
{
	if (!root || !try_file(file, mapping, root->fd, mapping->path, false))
		return false;
	file->root = root->key;
	return true;
}

/* These find a deleted file too. The first is for root alone. */
static bool try_process(struct mapped_file *file, const struct mapping *mapping)
{
	const struct map_body *map = &mapping->body->map;
	char path[PROC_PATH_SIZE], entry[48];

	snprintf(entry, sizeof(entry), "map_files/%" PRIx64 "-%" PRIx64, map->start,
		 map->start + map->length);
	return try_file(file, mapping, OUR_ROOT, proc_path(path, mapping->tid, entry), true) ||
	       try_file(file, mapping, OUR_ROOT, proc_path(path, mapping->tid, "exe"), true);
}

bool mapped_open(struct mapped_file *file, const struct mapping *mapping, struct roots *roots)
{
	*file = (struct mapped_file){};
	if (try_root(file, mapping, mapping->tid ? roots_hold(roots, mapping->tid) : NULL) ||
	    try_file(file, mapping, OUR_ROOT, mapping->path, false) ||
	    (mapping->tid && try_process(file, mapping)))
		return true;

	/* The process is gone, but may have lived in a container that we know. */
	for (size_t i = 0; i < roots->nr; i++) {
		if (try_root(file, mapping, &roots->held[i]))
			return true;
	}
	return false;
}
