// SPDX-License-Identifier: GPL-2.0-only
/* Names for code in memory that has no file. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/listing.h"
#include "util/memory.h"

/* Fails with EPERM for a file that is neither ours nor root's: anybody can write to /tmp. */
static int open_trusted(int root, const char *path)
{
	int fd = open_regular(root, "%s", path);
	struct stat status;

	if (fd < 0 || (!fstat(fd, &status) && (!status.st_uid || status.st_uid == geteuid())))
		return fd;
	close(fd);
	errno = EPERM;
	return -1;
}

/* The last on the line "NSpid:\t4711\t1". */
static uint32_t innermost_pid(uint32_t pid)
{
	size_t size;
	char *status = read_kernel_file(&size, "/proc/%u/status", pid);
	char *line = status ? strstr(status, "\nNSpid:\t") : NULL;

	if (line) {
		*strchrnul(line + 1, '\n') = '\0';
		pid = strtoul(strrchr(line, '\t'), NULL, 10);
	}
	free(status);
	return pid;
}

/* In a container, a process has its own /tmp and its own idea of its pid. */
static int open_inside(uint32_t pid)
{
	int root = open_root_of(pid), fd = -1, error = ENOENT;
	char path[32];

	if (root >= 0) {
		snprintf(path, sizeof(path), "/tmp/perf-%u.map", innermost_pid(pid));
		fd = open_trusted(root, path);
		error = errno;
		close(root);
	}
	errno = error;
	return fd;
}

/* Most such memory is no JIT's, so a map that is not there gets no notice. */
static int open_map(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	int fd = -1;

	errno = ENOENT;
	if (names->options.symfs)
		fd = open_trusted(names->root, origin->path);
	else if (names->same_arch)
		fd = open_inside(origin->pid);
	if (fd < 0 && errno == ENOENT)
		fd = open_trusted(OUR_ROOT, origin->path);
	if (fd < 0 && (errno == EPERM || errno == EACCES))
		object_complain(known, "no names from %s: it must be yours or root's, and readable; chown it if you trust it",
				origin->path);
	return fd;
}

static void read_part(struct jit_map *map, int fd, uint64_t size)
{
	struct symbols part = { .latest_wins = true };

	map->offset = listing_read(&part, fd, map->offset, size);
	map->size = size;
	symbols_finish(&part);
	map->parts = grow(map->parts, map->nr, sizeof(*map->parts));
	map->parts[map->nr++] = part;
}

/* The JIT may have gone on writing after the recording. */
static bool begins_as_recorded(int fd, const struct build_id *recorded)
{
	struct build_id id = {};
	size_t size;
	char *text = read_bytes(fd, 0, build_id_contents_size(recorded), &size);

	if (text)
		build_id_of_bytes(&id, text, size);
	free(text);
	return build_id_equal(&id, recorded);
}

static void read_recorded(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	int fd = store_find(&names->store, &origin->build_id, ENTRY_JIT_MAP);
	bool cached = fd >= 0;

	if (!cached)
		fd = open_map(names, known);
	if (cached || (fd >= 0 && begins_as_recorded(fd, &origin->build_id)))
		read_part(&known->jit_map, fd, build_id_contents_size(&origin->build_id));
	else
		object_complain(known, "no names from %s: it is gone or has changed, and the cache has no copy; report where it was recorded, as the same user",
				origin->path);
	close_if_open(fd);
}

/* The live view goes on while the JIT does, so look again each second. */
static void read_what_is_new(struct names *names, struct known_object *known)
{
	struct jit_map *map = &known->jit_map;
	time_t now = time(NULL);
	struct stat status;
	int fd;

	if (now == map->looked || (map->looked && names->options.ended.tv_sec))
		return;
	map->looked = now;
	fd = open_map(names, known);
	if (fd >= 0 && !fstat(fd, &status) && (uint64_t)status.st_size > map->size)
		read_part(map, fd, status.st_size);
	close_if_open(fd);
}

const struct function *jit_find_function(struct names *names, struct known_object *known,
					 uint64_t address)
{
	const struct function *function = NULL;

	if (!known->object.origin.build_id.size)
		read_what_is_new(names, known);
	else if (!known->has_symbols)
		read_recorded(names, known);
	known->has_symbols = true;

	for (size_t i = known->jit_map.nr; !function && i--;)
		function = symbols_find(&known->jit_map.parts[i], address);
	return function;
}

void jit_free(struct jit_map *map)
{
	for (size_t i = 0; i < map->nr; i++)
		symbols_free(&map->parts[i]);
	free(map->parts);
}
