// SPDX-License-Identifier: GPL-2.0-only
/* Finds the very file that was recorded, or a copy of it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/vdso.h"

#define CHANGED "it has changed since the recording"

struct hunt {
	const struct names *names;
	const struct origin *origin;
	const char *problem;	/* with the first file that was there */
	int found;
};

/* Another mount namespace can have the same directory, and other things mounted below it. */
static bool is_ours(int root)
{
	struct statx theirs, ours;

	return !statx(root, "", AT_EMPTY_PATH, STATX_INO | STATX_MNT_ID, &theirs) &&
	       !statx(AT_FDCWD, "/", 0, STATX_INO | STATX_MNT_ID, &ours) &&
	       theirs.stx_ino == ours.stx_ino && theirs.stx_mnt_id == ours.stx_mnt_id;
}

static void add_root_of(struct debug_search *search, uint32_t pid)
{
	int root = open_root_of(pid);

	if (root >= 0 && !is_ours(root))
		search->roots[search->nr_roots++] = root;
	else
		close_if_open(root);
}

void program_begin_search(struct names *names, struct known_object *known,
			  struct debug_search *search)
{
	const struct origin *origin = &known->object.origin;
	char *path = path_before_deletion(origin->path);

	*search = (struct debug_search){
		.id = &origin->build_id,
		.path = pool_string(&names->strings, path),
		.store = &names->store,
	};
	free(path);
	search->roots[search->nr_roots++] = names->root;
	/* The pid may be another process's by now, so there must be something to check. */
	if (names->options.symfs || origin->kind != OBJECT_FILE ||
	    (!origin->build_id.size && !origin->inode))
		return;
	add_root_of(search, origin->pid);
	if (known->latest_pid != origin->pid)
		add_root_of(search, known->latest_pid);
}

void program_end_search(struct names *names, struct debug_search *search)
{
	for (size_t i = 0; i < search->nr_roots; i++) {
		if (search->roots[i] != names->root)
			close_if_open(search->roots[i]);
	}
}

static bool is_later(const struct timespec *a, const struct timespec *b)
{
	return a->tv_sec != b->tv_sec ? a->tv_sec > b->tv_sec : a->tv_nsec > b->tv_nsec;
}

/* A rebuilt file often gets its old inode again, so its time counts too. */
static const char *check_without_id(const struct hunt *hunt, int fd)
{
	const struct names_options *options = &hunt->names->options;
	struct stat status;

	if (options->symfs)
		return NULL;
	if (!hunt->names->same_arch)
		return "it was recorded on another kind of machine, and with no build id";
	if (fstat(fd, &status) || (hunt->origin->inode && status.st_ino != hunt->origin->inode))
		return "it is not the file that was recorded";
	return options->ended.tv_sec && is_later(&status.st_mtim, &options->ended) ? CHANGED : NULL;
}

static const char *check(const struct hunt *hunt, int fd)
{
	const struct origin *origin = hunt->origin;

	if (!image_has_code(fd))
		return "it is not an ELF program";
	if (origin->kind == OBJECT_VDSO && origin->is_32_bit && image_is_64_bit(fd))
		return "it is a 32-bit task's";
	if (origin->build_id.size)
		return build_id_matches_file(&origin->build_id, fd) ? NULL : CHANGED;
	return origin->kind == OBJECT_FILE ? check_without_id(hunt, fd) : NULL;
}

static bool offer(struct hunt *hunt, int fd)
{
	const char *problem = fd < 0 ? NULL : check(hunt, fd);

	if (fd >= 0 && !problem)
		hunt->found = fd;
	else
		close_if_open(fd);
	if (!hunt->problem)
		hunt->problem = problem;
	return hunt->found >= 0;
}

static bool try_path(struct hunt *hunt, int root, const char *path)
{
	int fd = open_regular(root, "%s", path);

	if (fd < 0 && !hunt->problem && errno != ENOENT)
		hunt->problem = errno == EMEDIUMTYPE ? "it is not a regular file" : strerror(errno);
	return offer(hunt, fd);
}

static bool try_paths(struct hunt *hunt, const struct debug_search *search)
{
	const char *recorded = hunt->origin->path;

	for (size_t i = 0; i < search->nr_roots; i++) {
		if (try_path(hunt, search->roots[i], search->path) ||
		    (strcmp(recorded, search->path) != 0 &&
		     try_path(hunt, search->roots[i], recorded)))
			return true;
	}
	return false;
}

static bool try_copies(struct hunt *hunt, const struct debug_search *search, const char *perfs)
{
	const struct build_id *id = search->id;

	if (offer(hunt, store_find(search->store, id, ENTRY_PROGRAM)) ||
	    offer(hunt, store_find_perfs(id, perfs)))
		return true;
	/* A debug file will do if it is the whole program. */
	for (size_t i = 0; i < search->nr_roots; i++) {
		if (offer(hunt, debug_file_open_by_id(search->roots[i], id->bytes, id->size, "")) ||
		    offer(hunt, debug_file_open_by_id(search->roots[i], id->bytes, id->size,
						      ".debug")))
			return true;
	}
	return false;
}

/* A deleted program lasts as long as a process runs it. */
static void try_process(struct hunt *hunt, uint32_t pid)
{
	if (!hunt->names->options.symfs && hunt->origin->build_id.size)
		offer(hunt, open_regular(OUR_ROOT, "/proc/%u/exe", pid));
}

static void find_file(struct hunt *hunt, struct known_object *known,
		      const struct debug_search *search)
{
	const char *symfs = hunt->names->options.symfs, *problem;

	/* Such as [stack] and //anon. */
	if (search->path[0] != '/' || search->path[1] == '/')
		return;
	if (try_paths(hunt, search)) {
		if (symfs && !search->id->size)
			object_complain(known, "%s was recorded with no build id, so its names are right only if %s has the same file",
					search->path, symfs);
		return;
	}
	problem = hunt->problem ? hunt->problem : symfs ? "--symfs does not have it" : "it is gone";
	if (!try_copies(hunt, search, "elf"))
		try_process(hunt, known->latest_pid);
	if (hunt->found < 0)
		object_complain(known, "no names for %s: %s; give --symfs a directory with the recorded build at that path",
				search->path, problem);
}

static void find_vdso(struct hunt *hunt, struct known_object *known,
		      const struct debug_search *search)
{
	const struct names *names = hunt->names;

	if (((search->id->size || (names->same_arch && names->same_release)) &&
	     offer(hunt, vdso_open_ours())) || try_copies(hunt, search, "vdso"))
		return;
	if (hunt->origin->is_32_bit)
		object_complain(known, "no names for the vDSO of 32-bit tasks, since no copy of it is kept");
	else
		object_complain(known, "no names for the vDSO: another kernel is running; report where it was recorded, as the same user");
}

int program_open(struct names *names, struct known_object *known)
{
	struct hunt hunt = { names, &known->object.origin, NULL, -1 };
	struct debug_search search;

	program_begin_search(names, known, &search);
	if (hunt.origin->kind == OBJECT_VDSO)
		find_vdso(&hunt, known, &search);
	else
		find_file(&hunt, known, &search);
	program_end_search(names, &search);
	return hunt.found;
}
