// SPDX-License-Identifier: GPL-2.0-only
/* Names for code in memory that has no file. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/jit_file.h"
#include "names/listing.h"
#include "util/memory.h"

#define MOST_PARTS 64	/* a search may have to try them all */
#define TOO_OLD "no names from %s: it is older than its process; touch it if it is the right one"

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

/* In a container, a process has its own /tmp and its own idea of its pid. */
static int open_inside(const struct names *names, uint32_t pid)
{
	time_t ended = names->options.ended.tv_sec;
	int fd = -1, error = ENOENT;
	struct jit_file file;

	/* One that was born after the recording only has the same pid. */
	if (jit_file_locate(&file, (pid_t)pid) && (!ended || file.born <= ended + 1)) {
		fd = jit_file_open(&file);
		error = errno;
	}
	close_if_open(file.directory);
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
		fd = open_inside(names, origin->pid);
	if (fd < 0 && errno == ENOENT)
		fd = open_trusted(OUR_ROOT, origin->path);
	if (fd < 0 && errno == ESTALE)
		object_complain(known, TOO_OLD, origin->path);
	else if (fd < 0 && (errno == EPERM || errno == EACCES))
		object_complain(known, "no names from %s: it must be yours or root's, and readable; chown it if you trust it",
				origin->path);
	return fd;
}

static void read_part(struct known_object *known, int fd, uint64_t size)
{
	struct symbols part = { .latest_wins = true };
	struct jit_map *map = &known->jit_map;

	map->offset = listing_read(&part, fd, map->offset, size);
	map->size = size;
	if (!map->nr && map->offset && !part.spans.nr)
		object_complain(known, "no names from %s: it has no valid line; write START SIZE NAME, with both numbers in hexadecimal",
				known->object.origin.path);
	symbols_finish(&part);
	map->parts = grow(map->parts, map->nr, sizeof(*map->parts));
	map->parts[map->nr++] = part;
}

/* The JIT may have gone on writing after the recording. */
static bool begins_as_recorded(int fd, const struct build_id *recorded)
{
	struct build_id id;

	return build_id_of_start(&id, fd, build_id_contents_size(recorded)) &&
	       build_id_equal(&id, recorded);
}

static void read_recorded(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	int fd = store_find(&names->store, &origin->build_id, ENTRY_JIT_MAP);
	bool cached = fd >= 0;

	if (!cached)
		fd = open_map(names, known);
	if (cached || (fd >= 0 && begins_as_recorded(fd, &origin->build_id)))
		read_part(known, fd, build_id_contents_size(&origin->build_id));
	else
		object_complain(known, "no names from %s: it is gone or has changed, and the cache has no copy; report where it was recorded, as the same user",
				origin->path);
	close_if_open(fd);
}

/* Only what has been written since then can be the recorded process's. */
static void read_if_renewed(struct names *names, struct known_object *known)
{
	int fd = open_map(names, known);
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status) && status.st_mtime >= names->options.ended.tv_sec)
		read_part(known, fd, status.st_size);
	else if (fd >= 0)
		object_complain(known, TOO_OLD, known->object.origin.path);
	close_if_open(fd);
}

static void read_once(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;

	if (build_id_equal(&origin->build_id, &jit_file_of_two))
		object_complain(known, "no names from %s: two JITs had that pid in turn; record for a shorter time",
				origin->path);
	else if (build_id_equal(&origin->build_id, &jit_file_too_old))
		read_if_renewed(names, known);
	else
		read_recorded(names, known);
}

/* The last bytes before the offset, or zeros. */
static void read_tail(char tail[JIT_TAIL_SIZE], int fd, uint64_t offset)
{
	size_t size = MIN(offset, JIT_TAIL_SIZE);

	memset(tail, 0, JIT_TAIL_SIZE);
	if (pread(fd, tail, size, (off_t)(offset - size)) != (ssize_t)size)
		memset(tail, 0, size);
}

/* Some JITs add lines, and others write the whole file anew. */
static bool has_only_grown(const struct jit_map *map, int fd, uint64_t size)
{
	char tail[JIT_TAIL_SIZE];

	read_tail(tail, fd, map->offset);
	return size > map->size && !memcmp(tail, map->tail, sizeof(tail));
}

static void catch_up(struct known_object *known, int fd)
{
	struct jit_map *map = &known->jit_map;
	struct stat status;

	if (fstat(fd, &status) || ((uint64_t)status.st_size == map->size &&
				   !memcmp(&status.st_mtim, &map->written, sizeof(map->written))))
		return;
	if (map->nr == MOST_PARTS || !has_only_grown(map, fd, status.st_size))
		jit_free(map);
	read_part(known, fd, status.st_size);
	read_tail(map->tail, fd, map->offset);
	map->written = status.st_mtim;
}

/* The live view goes on while the JIT does, so look again each second. */
static void read_what_is_new(struct names *names, struct known_object *known)
{
	struct jit_map *map = &known->jit_map;
	time_t now;
	int fd;

	if (map->looked && names->options.ended.tv_sec)
		return;
	now = time(NULL);
	if (now == map->looked)
		return;
	fd = open_map(names, known);
	if (fd >= 0)
		catch_up(known, fd);
	close_if_open(fd);
	map->looked = now;
}

const struct function *jit_find_function(struct names *names, struct known_object *known,
					 uint64_t address)
{
	const struct function *function = NULL;

	if (!known->object.origin.build_id.size)
		read_what_is_new(names, known);
	else if (!known->has_symbols)
		read_once(names, known);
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
	*map = (struct jit_map){};
}
