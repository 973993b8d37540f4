// SPDX-License-Identifier: GPL-2.0-only
/* Drives the names and their cache, so that tests can compare them with binutils. */
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/cache.h"
#include "names/files.h"
#include "names/names.h"
#include "util/memory.h"

#define USAGE "usage: name_places [OPTION]... id|keep|name|functions|sources PATH..."

static const char *const kinds[] = { "file", "vdso", "jit", "kernel", "module", "kernel-jit" };

static struct names_options options;
static struct origin origin;

static enum object_kind parse_kind(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!strcmp(text, kinds[i]))
			return i;
	}
	fail(USAGE);
}

static void parse_id(struct build_id *id, const char *text)
{
	for (; text[0] && text[1] && id->size < BUILD_ID_SIZE; text += 2)
		id->bytes[id->size++] = strtoul((char[]){ text[0], text[1], 0 }, NULL, 16);
}

static void parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "kind", 1, NULL, 'k' }, { "id", 1, NULL, 'b' }, { "inode", 1, NULL, 'i' },
		{ "pid", 1, NULL, 'p' }, { "32", 0, NULL, '3' }, { "base", 1, NULL, 'B' },
		{ "anchor", 1, NULL, 'a' }, { "symfs", 1, NULL, 's' }, { "release", 1, NULL, 'r' },
		{ "arch", 1, NULL, 'A' }, { "mangled", 0, NULL, 'm' }, { "ended", 1, NULL, 'e' },
		{}
	};

	for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
		if (option == 'k')
			origin.kind = parse_kind(optarg);
		else if (option == 'b')
			parse_id(&origin.build_id, optarg);
		else if (option == 'i')
			origin.inode = strtoull(optarg, NULL, 10);
		else if (option == 'p')
			origin.pid = strtoul(optarg, NULL, 10);
		else if (option == '3')
			origin.is_32_bit = true;
		else if (option == 'B')
			origin.base = strtoull(optarg, NULL, 16);
		else if (option == 'a')
			origin.anchor = optarg;
		else if (option == 's')
			options.symfs = optarg;
		else if (option == 'r')
			options.release = optarg;
		else if (option == 'A')
			options.arch = optarg;
		else if (option == 'm')
			options.mangled = true;
		else if (option == 'e')
			options.ended.tv_sec = strtol(optarg, NULL, 10);
		else
			fail(USAGE);
	}
}

/* Prints the id. With a cache, it keeps the object as a recorder would. */
static void identify(struct cache *cache, const char *path)
{
	int root = origin.pid ? open_root_of(origin.pid) : OUR_ROOT;
	const char *module = origin.kind == OBJECT_MODULE ? path : NULL;
	int fd = open_regular(root, "%s", path);
	char text[BUILD_ID_TEXT_SIZE];
	struct build_id id = {};

	if (origin.kind == OBJECT_FILE) {
		if ((build_id_of_file(&id, fd) || build_id_of_contents(&id, fd)) && cache)
			cache_add_file(cache, &id, fd, path, root);
	} else if (origin.kind == OBJECT_VDSO) {
		if (build_id_of_vdso(&id) && cache)
			cache_add_vdso(cache);
	} else if (origin.kind == OBJECT_JIT) {
		cache_add_jit_map(cache, fd, &id);
	} else if (build_id_of_kernel(&id, module) && cache) {
		cache_add_kernel(cache, module);
	}
	puts(build_id_text(&id, text));
	close_if_open(fd);
	close_if_open(root);
}

static void print_function(struct names *names, struct object *object, uint64_t place)
{
	const struct function *function = names_find_function(names, object, place);

	if (function)
		printf("%s+%" PRIx64 "\n", function->name, place - function->start);
	else
		puts("?");
}

static void print_sources(struct names *names, struct object *object, uint64_t place)
{
	const struct source *sources;
	size_t nr = names_find_sources(names, object, place, &sources);

	for (size_t i = 0; i < nr; i++) {
		if (sources[i].inlined)
			printf("%s ", sources[i].inlined);
		printf("%s:%u%s", sources[i].file ? sources[i].file : "?", sources[i].line,
		       i + 1 < nr ? " < " : "");
	}
	puts(nr ? "" : "?");
}

/* For each place on standard input, a line for each path. */
static void look_up(const char *action, char **paths)
{
	struct names *names = names_open(&options);
	char line[64];

	while (fgets(line, sizeof(line), stdin)) {
		for (char **path = paths; *path; path++) {
			struct object *object;

			origin.path = *path;
			object = names_get_object(names, &origin);
			if (!strcmp(action, "name"))
				puts(object->name);
			else if (!strcmp(action, "functions"))
				print_function(names, object, strtoull(line, NULL, 16));
			else
				print_sources(names, object, strtoull(line, NULL, 16));
		}
	}
	names_close(names);
}

int main(int argc, char **argv)
{
	const char *action;
	struct cache *cache;

	setvbuf(stdout, NULL, _IOLBF, 0);
	parse_options(argc, argv);
	if (argc - optind < 2)
		fail(USAGE);
	action = argv[optind++];
	if (strcmp(action, "id") != 0 && strcmp(action, "keep") != 0) {
		look_up(action, argv + optind);
		return 0;
	}
	cache = strcmp(action, "keep") ? NULL : cache_open();
	while (optind < argc)
		identify(cache, argv[optind++]);
	cache_close(cache);
	return 0;
}
