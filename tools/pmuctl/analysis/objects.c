// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/elf.h"
#include "analysis/objects.h"
#include "profile/format.h"
#include "util/memory.h"

static int compare_objects(const void *a, const void *b)
{
	const struct object *left = a, *right = b;

	if (left->in_kernel != right->in_kernel)
		return left->in_kernel - right->in_kernel;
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
		return format_string("%s", base);
	name = format_string("[%.*s]", (int)strcspn(base, "."), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

struct object *objects_get(struct objects *objects, const char *path, bool in_kernel)
{
	struct object key = { .path = path, .in_kernel = in_kernel }, *object;
	struct object **found = tfind(&key, &objects->tree, compare_objects);

	if (found)
		return *found;
	object = allocate(1, sizeof(*object));
	*object = key;
	object->name = show_name(path, in_kernel);
	check_memory(tsearch(object, &objects->tree, compare_objects));
	return object;
}

static const char *load(struct objects *objects, struct object *object)
{
	if (object->in_kernel)
		return kallsyms_load(&object->symbols, &objects->kernel,
				     strcmp(object->path, KERNEL_MAP_PREFIX) ? object->name : "");
	return is_file(object->path) ? elf_load_symbols(&object->symbols, object->path) : NULL;
}

const struct symbol *objects_find_symbol(struct objects *objects, struct object *object,
					 uint64_t place)
{
	if (!object->loaded) {
		const char *problem = load(objects, object);

		if (problem)
			notice("no names for %s: %s; report where it was recorded, as the same user",
			       object->path, problem);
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
