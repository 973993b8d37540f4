// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/kallsyms.h"
#include "profile/modules.h"
#include "util/memory.h"
#include "util/text.h"

#define PATIENCE_MS 50

static void keep_symbols(struct modules *modules, const char *name)
{
	if (modules->keeper->keeping != KEEP_NOTHING)
		cache_add_kernel(keeper_cache(modules->keeper), name);
}

/* Its record comes before it has started, and before sysfs shows its build id. */
static struct build_id add_new(struct modules *modules, const char *name, uint64_t start)
{
	struct loaded_module loaded;

	for (int waited = 0; waited < PATIENCE_MS; waited += 2) {
		if (kallsyms_find_module(name, &loaded)) {
			if (loaded.base != start)	/* it has been loaded again */
				return (struct build_id){};
			keep_symbols(modules, name);
			return loaded.id;
		}
		usleep(2000);
	}
	if (build_id_of_kernel(&loaded.id, name))
		words_add(&modules->starting, name);
	return loaded.id;
}

struct build_id modules_add(struct modules *modules, const struct mapping *mapping)
{
	const char *path = mapping->path;
	char *name = !text_starts_with(path, KERNEL_MAP_PREFIX) ?
		     format_string("%.*s", (int)strcspn(path + 1, "]"), path + 1) : NULL;
	struct build_id id;

	if (name && mapping->time)
		id = add_new(modules, name, mapping->body->map.start);
	else if (build_id_of_kernel(&id, name))
		keep_symbols(modules, name);
	free(name);
	return id;
}

void modules_sweep(struct modules *modules)
{
	struct words before = modules->starting;
	struct loaded_module loaded;

	modules->starting = (struct words){};
	for (size_t i = 0; i < before.nr; i++) {
		if (kallsyms_find_module(before.words[i], &loaded))
			keep_symbols(modules, before.words[i]);
		else if (build_id_of_kernel(&loaded.id, before.words[i]))
			words_add(&modules->starting, before.words[i]);
	}
	words_free(&before);
}

void modules_free(struct modules *modules)
{
	words_free(&modules->starting);
}
