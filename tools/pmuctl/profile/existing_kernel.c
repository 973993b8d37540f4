// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "profile/existing.h"
#include "profile/proc.h"
#include "util/memory.h"

struct kernel_map {
	struct map_body body;
	char *name;
};

struct kernel_maps {
	struct kernel_map *maps;
	size_t nr;
};

static void list_map(struct kernel_maps *list, char *name, uint64_t start, uint64_t length,
		     uint64_t offset)
{
	list->maps = grow(list->maps, list->nr, sizeof(*list->maps));
	list->maps[list->nr++] =
		(struct kernel_map){ { UINT32_MAX, 0, start, length, offset }, name };
}

static int compare_starts(const void *a, const void *b)
{
	const struct kernel_map *left = a, *right = b;

	return (left->body.start > right->body.start) - (left->body.start < right->body.start);
}

static bool find_kernel_start(struct kernel_symbol *symbol)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	bool found = false;

	if (!file)
		return false;
	while (!found && proc_next_symbol(file, symbol))
		found = !strcmp(symbol->name, "_text") || !strcmp(symbol->name, "_stext");
	fclose(file);
	return found && symbol->address;
}

static void list_modules(struct kernel_maps *list)
{
	FILE *file = fopen("/proc/modules", "re");
	char *line = NULL;
	size_t capacity;

	if (!file)
		return;
	while (getline(&line, &capacity, file) > 0) {
		const char *address = strstr(line, " 0x");
		int length = (int)strcspn(line, " ");

		if (address)
			list_map(list, format_string("[%.*s]", length, line),
				 strtoull(address, NULL, 16), strtoull(line + length, NULL, 10), 0);
	}
	free(line);
	fclose(file);
}

void existing_add_kernel(const struct sink *sink)
{
	struct kernel_maps list = {};
	struct kernel_symbol start;

	if (!find_kernel_start(&start)) {
		notice("the kernel's addresses are hidden, so its functions will have no names; see sysctl kernel.kptr_restrict");
		return;
	}
	/* The name and the offset give a symbol and its address, against KASLR. */
	list_map(&list, format_string("%s%s", KERNEL_MAP_PREFIX, start.name), start.address,
		 UINT64_MAX - start.address, start.address);
	list_modules(&list);

	/* A module's size includes data that lies elsewhere, so each ends at the next. */
	qsort(list.maps, list.nr, sizeof(*list.maps), compare_starts);
	for (size_t i = 0; i < list.nr; i++) {
		struct map2_body whole = { list.maps[i].body, .protection = PROT_READ | PROT_EXEC };
		struct map_body *body = &whole.map;

		if (i + 1 < list.nr && body->length > list.maps[i + 1].body.start - body->start)
			body->length = list.maps[i + 1].body.start - body->start;
		sink_add_record(sink, PERF_RECORD_MMAP2, PERF_RECORD_MISC_KERNEL, &whole,
				sizeof(whole), list.maps[i].name, 0);
		free(list.maps[i].name);
	}
	free(list.maps);
}
