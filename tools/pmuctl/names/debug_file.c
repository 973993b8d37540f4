// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/debug_file.h"
#include "names/files.h"
#include "util/memory.h"
#include "util/proc.h"

#define DEBUG_DIRECTORY	"/usr/lib/debug"
#define LONGEST_ID	64

/* What the right file has, and the file once it is found. */
struct hunt {
	const struct debug_search *search;
	struct build_id id;
	const void *whole_id;
	size_t whole_id_size;
	const char *link;	/* its name, or NULL */
	GElf_Word crc;		/* counts only if there is no id */
	enum detail wanted;
	int found;
};

int debug_file_open_by_id(int root, const void *id, size_t size, const char *suffix)
{
	char text[2 * LONGEST_ID + 1];

	if (size < 2 || size > LONGEST_ID)
		return -1;
	for (size_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", ((const uint8_t *)id)[i]);
	return open_regular(root, DEBUG_DIRECTORY "/.build-id/%.2s/%s%s", text, text + 2, suffix);
}

static bool is_right(const struct hunt *hunt, int fd)
{
	struct build_id id;

	if (image_detail(fd) < hunt->wanted)
		return false;
	if (hunt->id.size)
		return build_id_of_file(&id, fd) && build_id_equal(&id, &hunt->id);
	return hunt->link && build_id_of_contents(&id, fd) &&
	       build_id_contents_crc(&id) == hunt->crc;
}

static bool offer(struct hunt *hunt, int fd)
{
	if (fd >= 0 && is_right(hunt, fd))
		hunt->found = fd;
	else
		close_if_open(fd);
	return hunt->found >= 0;
}

/* /lib and /usr/lib are one directory on most systems, but not so below /usr/lib/debug. */
static bool try_mirror(struct hunt *hunt, int root, const char *path, const char *name)
{
	int length = (int)(strrchr(path, '/') - path);

	if (offer(hunt, open_regular(root, DEBUG_DIRECTORY "%.*s/%s", length, path, name)))
		return true;
	if (strncmp(path, "/usr/", 5) != 0)
		return false;
	return offer(hunt, open_regular(root, DEBUG_DIRECTORY "%.*s/%s", length - 4, path + 4,
					name));
}

static bool try_link(struct hunt *hunt, int root, const char *path, const char *name)
{
	int length = (int)(strrchr(path, '/') - path);

	if (name[0] == '/')
		return offer(hunt, open_regular(root, "%s", name));
	return offer(hunt, open_regular(root, "%.*s/%s", length, path, name)) ||
	       offer(hunt, open_regular(root, "%.*s/.debug/%s", length, path, name)) ||
	       try_mirror(hunt, root, path, name);
}

static bool try_root(struct hunt *hunt, int root)
{
	const char *path = hunt->search->path;

	if (offer(hunt, debug_file_open_by_id(root, hunt->whole_id, hunt->whole_id_size, ".debug")))
		return true;
	if (!path || path[0] != '/')
		return false;
	if (hunt->link && try_link(hunt, root, path, hunt->link))
		return true;
	return offer(hunt, open_regular(root, "%s.debug", path)) ||
	       offer(hunt, open_regular(root, DEBUG_DIRECTORY "%s.debug", path)) ||
	       try_mirror(hunt, root, path, strrchr(path, '/') + 1);
}

static void try_all(struct hunt *hunt, const struct build_id *cached_as)
{
	const struct debug_search *search = hunt->search;

	for (size_t i = 0; i < search->nr_roots; i++) {
		if (try_root(hunt, search->roots[i]))
			return;
	}
	/* A copy of the program may have been taken before it was stripped. */
	if (search->store && !offer(hunt, store_find(search->store, cached_as, ENTRY_DEBUG)) &&
	    !offer(hunt, store_find(search->store, cached_as, ENTRY_PROGRAM)) &&
	    !offer(hunt, store_find_perfs(cached_as, "debug")))
		offer(hunt, store_find_perfs(cached_as, "elf"));
}

int debug_file_find(const struct debug_search *search, int program, enum detail wanted)
{
	struct hunt hunt = { .search = search, .wanted = wanted, .found = -1 };
	Elf *elf = image_open(program);
	ssize_t size;

	if (!elf)
		return -1;
	size = dwelf_elf_gnu_build_id(elf, &hunt.whole_id);
	hunt.whole_id_size = size > 0 ? size : 0;
	build_id_set(&hunt.id, hunt.whole_id, hunt.whole_id_size);
	hunt.link = dwelf_elf_gnu_debuglink(elf, &hunt.crc);
	try_all(&hunt, search->id->size ? search->id : &hunt.id);
	elf_end(elf);
	return hunt.found;
}

/* libdw would read this for us only after unpacking all of the debug information. */
static bool read_shared_link(struct hunt *hunt, Elf *elf)
{
	const uint8_t *bytes, *end;
	GElf_Shdr header;
	size_t size;

	bytes = image_section_bytes(image_find_section(elf, ".gnu_debugaltlink", &header), &size);
	end = bytes ? memchr(bytes, '\0', size) : NULL;
	if (!end)
		return false;
	hunt->link = (const char *)bytes;
	hunt->whole_id = end + 1;
	hunt->whole_id_size = bytes + size - (end + 1);
	build_id_set(&hunt->id, hunt->whole_id, hunt->whole_id_size);
	return true;
}

bool debug_file_needs_shared(int debug, struct build_id *id)
{
	Elf *elf = image_open(debug);
	struct hunt hunt = {};
	bool needs = read_shared_link(&hunt, elf);

	*id = hunt.id;
	elf_end(elf);
	return needs;
}

/* A relative link starts from where the debug file really is. */
static bool try_beside(struct hunt *hunt, int debug)
{
	char link[PROC_PATH_SIZE], path[PATH_MAX] = {};

	proc_path_of_descriptor(link, debug);
	return readlink(link, path, sizeof(path) - 1) > 0 && path[0] == '/' &&
	       try_link(hunt, OUR_ROOT, path, hunt->link);
}

/* Distributions keep them all in one place, however the link gets there. */
static bool try_dwz_directory(struct hunt *hunt)
{
	const char *rest = strstr(hunt->link, "/.dwz/");

	for (size_t i = 0; rest && i < hunt->search->nr_roots; i++) {
		if (offer(hunt, open_regular(hunt->search->roots[i], DEBUG_DIRECTORY "%s", rest)))
			return true;
	}
	return false;
}

int debug_file_find_shared(const struct debug_search *search, int debug)
{
	struct hunt hunt = { .search = search, .found = -1 };
	Elf *elf = image_open(debug);

	if (read_shared_link(&hunt, elf) && hunt.id.size && !try_dwz_directory(&hunt) &&
	    !try_beside(&hunt, debug))
		try_all(&hunt, &hunt.id);
	elf_end(elf);
	return hunt.found;
}
