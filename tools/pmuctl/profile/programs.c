// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "names/files.h"
#include "names/image.h"
#include "profile/programs.h"
#include "util/clock.h"
#include "util/descriptors.h"
#include "util/memory.h"
#include "util/proc.h"

#define MOST_PROGRAMS		1024
#define LARGEST_QUICK_COPY	(16 << 20)	/* the rings fill meanwhile */
#define LARGEST_TO_SUM		(256 << 20)
#define MOST_IN_MEMORY		(32 << 20)
#define FRESH_SECONDS		(24L * 60 * 60)

/* One state of one file. */
struct version {
	uint64_t inode;
	uint32_t major, minor;
	struct statx_timestamp changed;
	uint64_t size;
};

struct program {
	struct version version;
	struct build_id id;
	bool of_contents;
	char *path;
	struct root_key root;
	int fd;			/* or -1 */
	bool on_root_mount;
	bool in_memory;		/* fd is that of a copy */
	pid_t pid;		/* of a process that has it mapped, or 0 */
	uint64_t last_seen;
};

void programs_init(struct programs *programs, struct keeper *keeper, struct roots *roots)
{
	*programs = (struct programs){ keeper, roots, .room = descriptors_share(MOST_PROGRAMS) };
	programs->known = allocate(programs->room, sizeof(*programs->known));
}

static bool add_to_cache(struct programs *programs, const struct program *program)
{
	/* A file that we hold may have been rewritten in place. */
	if (program->fd < 0 || !build_id_matches_file(&program->id, program->fd))
		return false;
	cache_add_file(keeper_cache(programs->keeper), &program->id, program->fd, program->path,
		       roots_find(programs->roots, &program->root));
	return true;
}

static bool move_to_memory(struct programs *programs, struct program *program)
{
	uint64_t size = program->version.size;
	off_t offset = 0;
	int copy;

	if (programs->in_memory + size > MOST_IN_MEMORY)
		return false;
	copy = memfd_create("pmuctl", MFD_CLOEXEC);
	if (copy < 0 || sendfile(copy, program->fd, &offset, size) != (ssize_t)size) {
		descriptors_close(&copy);
		return false;
	}
	close(program->fd);
	program->fd = copy;
	program->in_memory = true;
	programs->in_memory += size;
	return true;
}

/* Returns false if it is still the file itself that we hold. */
static bool replace_by_copy(struct programs *programs, struct program *program)
{
	if (program->fd < 0 || program->in_memory)
		return true;
	if (programs->keeper->keeping == KEEP_IN_MEMORY)
		return move_to_memory(programs, program);
	add_to_cache(programs, program);
	descriptors_close(&program->fd);
	return true;
}

static void forget(struct programs *programs, struct program *program)
{
	if (program->in_memory)
		programs->in_memory -= program->version.size;
	descriptors_close(&program->fd);
	free(program->path);
	*program = programs->known[--programs->nr];
}

static bool is_at_its_path(const struct program *program)
{
	struct stat there, held;

	return !stat(program->path, &there) && !fstat(program->fd, &held) &&
	       there.st_dev == held.st_dev && there.st_ino == held.st_ino;
}

static void make_room(struct programs *programs)
{
	struct program *oldest = programs->known;

	for (size_t i = 1; i < programs->nr; i++) {
		if (programs->known[i].last_seen < oldest->last_seen)
			oldest = &programs->known[i];
	}
	if (programs->keeper->keeping == KEEP_IN_CACHE && !is_at_its_path(oldest))
		add_to_cache(programs, oldest);
	forget(programs, oldest);
}

static struct version version_of(const struct statx *status)
{
	return (struct version){
		status->stx_ino, status->stx_dev_major, status->stx_dev_minor,
		status->stx_ctime, status->stx_size,
	};
}

static struct program *find(const struct programs *programs, const struct statx *status)
{
	struct version version = version_of(status);

	for (size_t i = 0; i < programs->nr; i++) {
		struct program *program = &programs->known[i];

		if (program->version.inode == version.inode &&
		    !memcmp(&program->version, &version, sizeof(version)))
			return program;
	}
	return NULL;
}

/* What was built lately may be built again, and in place, where a descriptor is no help. */
static bool is_worth_a_quick_copy(const struct program *program, const struct mapping *mapping,
				  const struct statx *status)
{
	return mapping->time && status->stx_size <= LARGEST_QUICK_COPY &&
	       (!program->on_root_mount || status->stx_mtime.tv_sec > time(NULL) - FRESH_SECONDS);
}

static bool identify(struct program *program)
{
	if (build_id_of_file(&program->id, program->fd))
		return true;
	program->of_contents = true;
	return program->version.size <= LARGEST_TO_SUM && image_has_code(program->fd) &&
	       build_id_of_contents(&program->id, program->fd);
}

static struct program *learn(struct programs *programs, const struct mapping *mapping,
			     const struct mapped_file *file)
{
	enum keeping keeping = programs->keeper->keeping;
	struct program *program;

	if (programs->nr == programs->room)
		make_room(programs);
	program = &programs->known[programs->nr++];
	*program = (struct program){
		.version = version_of(&file->status),
		.path = copy_string(mapping->path),
		.root = file->root,
		.fd = file->fd,
		.on_root_mount = file->status.stx_mnt_id == programs->roots->own.mount,
	};
	if (!identify(program) || keeping == KEEP_NOTHING)
		descriptors_close(&program->fd);
	else if (is_worth_a_quick_copy(program, mapping, &file->status))
		replace_by_copy(programs, program);
	return program;
}

struct identity programs_add(struct programs *programs, const struct mapping *mapping)
{
	struct program *program = NULL;
	struct mapped_file file;

	if (mapped_is_here(&file.status, mapping))
		program = find(programs, &file.status);
	if (!program) {
		if (!mapped_open(&file, mapping, programs->roots))
			return (struct identity){ .is_gone = !file.denied };
		program = find(programs, &file.status);
		if (program)
			close(file.fd);
		else
			program = learn(programs, mapping, &file);
	}
	if (!program->pid)
		program->pid = (pid_t)mapping->body->map.pid;
	program->last_seen = clock_read(CLOCK_MONOTONIC);
	return (struct identity){ program->id, program->of_contents };
}

bool programs_have_build_id(const struct programs *programs, const struct build_id *id)
{
	for (size_t i = 0; i < programs->nr; i++) {
		if (build_id_equal(&programs->known[i].id, id))
			return !programs->known[i].of_contents;
	}
	return false;
}

static bool is_needed(const struct keeper *keeper, const struct program *program)
{
	return keeper->keeping != KEEP_IN_MEMORY || program->last_seen >= keeper->horizon ||
	       keeper->was_mapped(keeper->context, &program->id);
}

/* A deleted file takes up room on its disk. */
static bool is_in_the_way(const struct program *program)
{
	struct stat status;

	return !program->on_root_mount || fstat(program->fd, &status) || !status.st_nlink;
}

void programs_sweep(struct programs *programs)
{
	for (size_t i = programs->nr; i--;) {
		struct program *program = &programs->known[i];

		if (program->fd < 0 || proc_is_alive(program->pid))
			continue;
		program->pid = 0;
		if (!is_needed(programs->keeper, program) ||
		    (is_in_the_way(program) && !replace_by_copy(programs, program) &&
		     is_at_its_path(program)))
			forget(programs, program);
	}
}

void programs_cache(struct programs *programs, const struct origin *origin)
{
	struct program by_path = { .id = origin->build_id, .path = (char *)origin->path };

	for (size_t i = 0; i < programs->nr; i++) {
		const struct program *program = &programs->known[i];

		if (build_id_equal(&program->id, &origin->build_id) &&
		    add_to_cache(programs, program))
			return;
	}
	by_path.fd = open_regular(OUR_ROOT, "%s", origin->path);
	add_to_cache(programs, &by_path);
	descriptors_close(&by_path.fd);
}

void programs_free(struct programs *programs)
{
	while (programs->nr)
		forget(programs, programs->known);
	free(programs->known);
}
