// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/elf.h"
#include "analysis/objects.h"
#include "profile/format.h"
#include "util/memory.h"

static int compare_objects(const void *a, const void *b)
{
	const struct origin *left = &((const struct object *)a)->origin;
	const struct origin *right = &((const struct object *)b)->origin;

	if (left->in_kernel != right->in_kernel)
		return left->in_kernel - right->in_kernel;
	if (left->inode != right->inode)
		return left->inode < right->inode ? -1 : 1;
	return strcmp(left->path, right->path);
}

static bool is_file(const char *path)
{
	return path[0] == '/' && path[1] != '/';
}

/* perf records a module by its file, and kallsyms knows it as "[name]". */
static char *show_name(const char *path, bool in_kernel)
{
	const char *base = is_file(path) ? strrchr(path, '/') + 1 : path;
	char *name;

	if (!in_kernel || !is_file(path))
		return copy_string(base);
	name = format_string("[%.*s]", (int)strcspn(base, "."), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

struct object *objects_get(struct objects *objects, const struct origin *origin)
{
	struct object key = { *origin }, *object;
	struct object **found = tfind(&key, &objects->tree, compare_objects);

	if (found)
		return *found;
	object = allocate(1, sizeof(*object));
	*object = key;
	object->name = show_name(origin->path, origin->in_kernel);
	check_memory(tsearch(object, &objects->tree, compare_objects));
	return object;
}

static bool has_inode(const char *path, uint64_t inode)
{
	struct stat status;

	return !stat(path, &status) && status.st_ino == inode;
}

/* The path may lead elsewhere by now, or have been a container's. */
static const char *load_file(struct object *object)
{
	const struct origin *origin = &object->origin;
	const char *problem;
	char *inside;

	if (!origin->inode || has_inode(origin->path, origin->inode))
		return elf_load_symbols(&object->symbols, origin->path);

	inside = format_string("/proc/%u/root%s", origin->pid, origin->path);
	if (has_inode(inside, origin->inode)) {
		problem = elf_load_symbols(&object->symbols, inside);
	} else {
		problem = elf_load_symbols(&object->symbols, origin->path);
		if (!problem)
			notice("%s is not the recorded file; trust its names only if it is a copy of that",
			       origin->path);
	}
	free(inside);
	return problem;
}

static const char *load(struct objects *objects, struct object *object)
{
	const char *path = object->origin.path;

	if (object->origin.in_kernel)
		return kallsyms_load(&object->symbols, &objects->kernel,
				     strcmp(path, KERNEL_MAP_PREFIX) ? object->name : "");
	return is_file(path) ? load_file(object) : NULL;
}

const struct symbol *objects_find_symbol(struct objects *objects, struct object *object,
					 uint64_t place)
{
	if (!object->loaded) {
		const char *problem = load(objects, object);

		if (problem)
			notice("no names for %s: %s; report where it was recorded, as the same user",
			       object->origin.path, problem);
		object->loaded = true;
	}
	return symbols_find(&object->symbols, place);
}

static void free_object(void *data)
{
	struct object *object = data;

	symbols_free(&object->symbols);
	free(object->name);
	free(object);
}

void objects_free(struct objects *objects)
{
	tdestroy(objects->tree, free_object);
}
