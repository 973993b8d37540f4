// SPDX-License-Identifier: GPL-2.0-only
/* Finds the symbols of a recorded module, and moves them to where it was. */
#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/symtab.h"
#include "util/memory.h"

#define UNLOADED "it is not loaded; load the recorded build, or report where it was recorded, as the same user"

/* Returns why it could not. */
static const char *load_running(struct names *names, struct known_object *known, const char *name)
{
	const struct origin *origin = &known->object.origin;
	struct loaded_module loaded;
	const struct symbols *symbols;

	if (!kallsyms_find_module(name, &loaded))
		return UNLOADED;
	if (origin->build_id.size && !build_id_equal(&origin->build_id, &loaded.id))
		return "another build of it is loaded; load the recorded one";
	if (!loaded.base)
		return KALLSYMS_HIDDEN;
	if (!origin->build_id.size &&
	    (loaded.base != origin->base || !names->same_arch || !names->same_release))
		return MOVED_WITHOUT_ID;
	symbols = kallsyms_read_module(&names->kallsyms, name, &loaded);
	if (!symbols)
		return "/proc/kallsyms does not list it; report again";

	for (size_t i = 0; i < symbols->spans.nr; i++) {
		const struct span *span = &symbols->spans.spans[i];

		symbols_add(&known->symbols, span->start - loaded.base + origin->base,
			    span->end - span->start, SYMBOL_GLOBAL, symbols_name(symbols, span));
	}
	symbols_finish(&known->symbols);
	return NULL;
}

/* Distributions pack their modules. It closes the descriptor. */
static bool try_file(struct known_object *known, int fd)
{
	const struct origin *origin = &known->object.origin;
	Elf *elf = image_unpack(fd);
	const void *bytes = NULL;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	struct build_id id;

	build_id_set(&id, bytes, size > 0 ? size : 0);
	if (build_id_equal(&id, &origin->build_id))
		symtab_load_module(&known->symbols, elf, origin->base);
	elf_end(elf);
	close_if_open(fd);
	return known->symbols.spans.nr;
}

static bool load_file(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	const struct build_id *id = &origin->build_id;

	if (origin->path[0] == '/' &&
	    try_file(known, open_regular(names->root, "%s", origin->path)))
		return true;
	return try_file(known, debug_file_open_by_id(names->root, id->bytes, id->size, ".debug")) ||
	       try_file(known, store_find_perfs(id, "elf"));
}

void module_load_symbols(struct names *names, struct known_object *known)
{
	const char *shown = known->object.name, *problem;
	char *name;

	if (!known->object.origin.base) {
		object_complain(known, "no names for the module %s: its address was hidden from the recorder; record as root",
				shown);
		return;
	}
	if (kernel_load_cached(names, known)) {
		symbols_shift(&known->symbols, known->object.origin.base);
		return;
	}
	name = format_string("%.*s", (int)strcspn(shown + 1, "]"), shown + 1);
	problem = load_running(names, known, name);
	if (problem && !load_file(names, known))
		object_complain(known, "no names for the module %s: %s", shown, problem);
	free(name);
}
