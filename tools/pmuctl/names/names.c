// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/symtab.h"
#include "util/memory.h"

static bool agrees(const char *recorded, const char *ours)
{
	return !recorded || !strcmp(recorded, ours);
}

static int open_symfs(const char *path)
{
	int root = path ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : OUR_ROOT;

	if (path && root < 0)
		fail("cannot use --symfs %s: %s; give the directory that stands for the recorded machine's /",
		     path, strerror(errno));
	return root;
}

struct names *names_open(const struct names_options *options)
{
	/* As in perf, an empty one is none. */
	const char *symfs = options->symfs && *options->symfs ? options->symfs : NULL;
	int root = open_symfs(symfs);
	struct names *names = allocate(1, sizeof(*names));

	names->options = *options;
	names->options.symfs = symfs;
	names->root = root;
	names->objects.head_size = offsetof(struct known_object, key);
	names->list.demangles = !options->mangled;
	uname(&names->host);
	names->same_arch = agrees(options->arch, names->host.machine);
	names->same_release = agrees(options->release, names->host.release);
	/* The recorder has said what is wrong with the cache. */
	free(store_open(&names->store, false));
	return names;
}

void object_complain(struct known_object *known, const char *format, ...)
{
	va_list arguments;
	char *text;

	if (known->complained)
		return;
	known->complained = true;
	va_start(arguments, format);
	text = vformat_string(format, arguments);
	va_end(arguments);
	notice("%s", text);
	free(text);
}

/* perf records a module by its file, and the kernel knows it with underscores. */
static char *show_module(const char *base)
{
	char *name;

	if (base[0] == '[')
		return copy_string(base);
	name = format_string("[%.*s]", (int)strcspn(base, "."), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static char *show_object(const struct origin *origin)
{
	const char *path = origin->path, *base = path;

	if (path[0] == '/' && path[1] != '/' && strrchr(path, '/')[1])
		base = strrchr(path, '/') + 1;
	switch (origin->kind) {
	case OBJECT_FILE:
		return path_before_deletion(base);
	case OBJECT_JIT:
		return format_string("[JIT] tid %u", origin->pid);
	case OBJECT_KERNEL:
		return copy_string("[kernel.kallsyms]");
	case OBJECT_MODULE:
		return show_module(base);
	default:
		return copy_string(path);
	}
}

/* It has only what tells one object's code from another's. */
static char *make_key(const struct origin *origin)
{
	struct build_id padded = origin->build_id;
	char id[BUILD_ID_TEXT_SIZE], *key, *path;
	uint64_t number = origin->base;

	if (padded.size)
		padded.size = BUILD_ID_SIZE;
	if (origin->kind == OBJECT_FILE)
		number = padded.size ? 0 : origin->inode;
	else if (origin->kind == OBJECT_VDSO)
		number = origin->is_32_bit;
	else if (origin->kind == OBJECT_JIT)
		number = 0;
	path = path_before_deletion(origin->path);
	key = format_string("%d %s %" PRIx64 " %s %s", origin->kind, build_id_text(&padded, id),
			    number, origin->anchor ? origin->anchor : "", path);
	free(path);
	return key;
}

static struct known_object *known_of(struct object *object)
{
	return (struct known_object *)object;
}

struct object *names_get_object(struct names *names, const struct origin *origin)
{
	char *key = make_key(origin), *name;
	struct known_object *known = pool_get(&names->objects, key, strlen(key));
	struct object *object = &known->object;

	free(key);
	known->latest_pid = origin->pid;
	if (object->name)
		return object;
	object->origin = *origin;
	object->origin.path = pool_string(&names->strings, origin->path);
	object->origin.anchor = pool_string(&names->strings, origin->anchor);
	build_id_set(&object->origin.build_id, origin->build_id.bytes, origin->build_id.size);
	name = show_object(origin);
	object->name = pool_string(&names->strings, name);
	free(name);
	return object;
}

/* The program itself if it has enough detail; else a debug file, or -1. */
static int open_detailed(struct names *names, struct known_object *known, int program,
			 enum detail wanted)
{
	struct debug_search search;
	int fd;

	if (image_detail(program) >= wanted)
		return fcntl(program, F_DUPFD_CLOEXEC, 0);
	program_begin_search(names, known, &search);
	fd = debug_file_find(&search, program, wanted);
	program_end_search(names, &search);
	return fd;
}

static void load_program_symbols(struct names *names, struct known_object *known)
{
	int program = program_open(names, known), detailed;
	Elf *elf = image_open(program), *detailed_elf;

	if (elf) {
		detailed = open_detailed(names, known, program, DETAIL_SYMBOLS);
		detailed_elf = image_open(detailed);
		symtab_load_program(&known->symbols, elf, detailed_elf);
		elf_end(detailed_elf);
		close_if_open(detailed);
	}
	elf_end(elf);
	close_if_open(program);
}

static void load_symbols(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;

	switch (origin->kind) {
	case OBJECT_KERNEL:
		kernel_load_symbols(names, known);
		break;
	case OBJECT_MODULE:
		module_load_symbols(names, known);
		break;
	case OBJECT_KERNEL_JIT:
		symbols_add(&known->symbols, origin->base, UINT64_MAX, SYMBOL_GLOBAL, origin->path);
		symbols_finish(&known->symbols);
		break;
	default:
		load_program_symbols(names, known);
	}
	known->symbols.demangles = !names->options.mangled;
	known->has_symbols = true;
}

const struct function *names_find_function(struct names *names, struct object *object,
					   uint64_t place)
{
	struct known_object *known = known_of(object);

	if (object->origin.kind == OBJECT_JIT)
		return jit_find_function(names, known, place);
	if (!known->has_symbols)
		load_symbols(names, known);
	return symbols_find(&known->symbols, place);
}

int names_open_program(struct names *names, struct object *object)
{
	enum object_kind kind = object->origin.kind;

	if (kind != OBJECT_FILE && kind != OBJECT_VDSO)
		return -1;
	return program_open(names, known_of(object));
}

int names_open_debug_file(struct names *names, struct object *object)
{
	int program = names_open_program(names, object), debug = -1;

	for (enum detail wanted = DETAIL_LINES; program >= 0 && debug < 0 && wanted; wanted--)
		debug = open_detailed(names, known_of(object), program, wanted);
	close_if_open(program);
	return debug;
}

/* The file with the object's lines and its layout, or -1. */
static int open_lines(struct names *names, struct known_object *known, struct layout *layout)
{
	int program = names_open_program(names, &known->object), debug = -1;
	uint64_t shift;

	if (known->object.origin.kind == OBJECT_KERNEL) {
		debug = kernel_open_image(names, known, DETAIL_LINES, &shift);
		if (debug >= 0)
			layout_shifted(layout, shift);
	} else if (program >= 0) {
		debug = open_detailed(names, known, program, DETAIL_LINES);
		if (debug >= 0) {
			Elf *elf = image_open(program), *debug_elf = image_open(debug);

			layout_of_program(layout, elf, debug_elf);
			elf_end(debug_elf);
			elf_end(elf);
		}
	}
	close_if_open(program);
	return debug;
}

static void load_lines(struct names *names, struct known_object *known)
{
	struct debug_search search;
	struct layout layout;
	int debug = open_lines(names, known, &layout), shared;
	char text[BUILD_ID_TEXT_SIZE];
	struct build_id id;

	known->has_lines = true;
	if (debug < 0)
		return;
	program_begin_search(names, known, &search);
	shared = debug_file_find_shared(&search, debug);
	program_end_search(names, &search);

	/* Left to itself, libdw would take any file at the link's path. */
	if (shared < 0 && debug_file_needs_shared(debug, &id)) {
		object_complain(known, "no lines for %s: its debug information needs a dwz file with the build id %s; install that",
				search.path, build_id_text(&id, text));
		free(layout.segments);
	} else {
		known->lines = lines_open(debug, shared, &layout);
		if (!known->lines)
			object_complain(known, "no lines for %s: its debug information is damaged, or packed in a way that this libdw does not know",
					search.path);
	}
	close_if_open(shared);
	close(debug);
}

size_t names_find_sources(struct names *names, struct object *object, uint64_t place,
			  const struct source **sources)
{
	struct known_object *known = known_of(object);

	if (!known->has_lines)
		load_lines(names, known);
	names->list.nr = 0;
	if (known->lines)
		lines_find(known->lines, place, &names->list);
	*sources = names->list.sources;
	return names->list.nr;
}

void names_close(struct names *names)
{
	if (!names)
		return;
	for (size_t i = 0; i < names->objects.nr; i++) {
		struct known_object *known = names->objects.items[i];

		symbols_free(&known->symbols);
		jit_free(&known->jit_map);
		lines_close(known->lines);
	}
	pool_free(&names->objects);
	pool_free(&names->strings);
	pool_free(&names->list.strings);
	free(names->list.sources);
	kallsyms_free(&names->kallsyms);
	store_close(&names->store);
	close_if_open(names->root);
	free(names);
}
