// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "names/files.h"
#include "names/kallsyms.h"
#include "names/listing.h"

#define PAGE		4096ULL
#define BUFFER_SIZE	65536

struct module {
	struct loaded_module loaded;
	struct symbols symbols;
	char name[];
};

struct line {
	uint64_t address;
	char type;
	const char *name;
	const char *module;	/* or NULL */
};

/* "ffffffffc0a01000 t name\t[module]" */
static bool parse_line(char *text, struct line *line)
{
	char *end;

	if (!listing_take_number(&text, &line->address) || !text[0] || text[1] != ' ')
		return false;
	line->type = text[0];
	line->name = text + 2;
	end = text + 2 + strcspn(text + 2, "\t\n");
	line->module = end[0] == '\t' && end[1] == '[' ? end + 2 : NULL;
	if (line->module)
		*strchrnul(end, ']') = '\0';
	*end = '\0';
	return line->address && line->name[0] && line->name[0] != '$';
}

static bool is_code(const struct line *line)
{
	char type = (char)(line->type | ('a' - 'A'));

	return (type == 't' || type == 'w') && strcmp(line->name, "_etext") != 0 &&
	       strcmp(line->name, "_einittext") != 0;
}

/*
 * There are no sizes, so a function ends where the next symbol starts. The last of all gets the
 * rest of its page and one more, which at worst is the gap that follows a module's code.
 */
static void finish(struct symbols *symbols)
{
	struct span *last;

	symbols_finish(symbols);
	for (size_t i = symbols->spans.nr; i--;) {
		last = &symbols->spans.spans[i];
		if (last->start != symbols->spans.spans[symbols->spans.nr - 1].start)
			break;
		last->end = MIN(last->end, MAX(last->start, roundup(last->start + PAGE, PAGE)));
	}
}

static void add_line(struct symbols *symbols, const struct line *line, uint64_t end)
{
	if (is_code(line))
		symbols_add_sizeless(symbols, line->address, end - line->address, SYMBOL_GLOBAL,
				     line->name);
	else
		symbols_add(symbols, line->address, 0, SYMBOL_BOUNDARY, line->name);
}

static void add_to_module(struct pool *modules, const struct line *line)
{
	struct module *module = pool_find(modules, line->module, strlen(line->module) + 1);

	if (module && line->address - module->loaded.base < module->loaded.size)
		add_line(&module->symbols, line, module->loaded.base + module->loaded.size);
}

/* Either of kernel and modules may be NULL. It closes the file. */
static void read_lines(FILE *file, struct symbols *kernel, struct pool *modules)
{
	char buffer[BUFFER_SIZE], text[1024];
	bool after_code = false;
	struct line line;

	if (!file)
		return;
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	while (fgets_unlocked(text, sizeof(text), file)) {
		if ((!kernel && !strchr(text, '\t')) || !parse_line(text, &line))
			continue;
		if (line.module && modules)
			add_to_module(modules, &line);
		if (line.module || !kernel)
			continue;
		/* The kernel's own are in order, so of its data only the first is needed. */
		if (after_code || is_code(&line) || !strcmp(line.name, "_text"))
			add_line(kernel, &line, UINT64_MAX);
		after_code = is_code(&line);
	}
	fclose(file);
}

void kallsyms_read_file(struct symbols *symbols, int fd)
{
	read_lines(fdopen(dup(fd), "r"), symbols, NULL);
	finish(symbols);
}

/* "name size users dependents state address". One that is not yet live has code elsewhere too. */
static bool next_module(FILE *file, char name[64], struct loaded_module *module)
{
	char size[24], state[16], address[24], *line = NULL;
	bool found = false;
	size_t capacity;

	while (!found && getline(&line, &capacity, file) > 0)
		found = sscanf(line, "%63s %23s %*s %*s %15s %23s", name, size, state,
			       address) == 4 && strcmp(state, "Loading") != 0;
	free(line);
	if (found)
		*module = (struct loaded_module){ .base = strtoull(address, NULL, 16),
						  .size = strtoull(size, NULL, 10) };
	return found;
}

bool kallsyms_find_module(const char *name, struct loaded_module *module)
{
	FILE *file = fopen("/proc/modules", "re");
	bool found = false;
	char listed[64];

	if (!file)
		return false;
	while (!found && next_module(file, listed, module))
		found = !strcmp(listed, name);
	fclose(file);
	if (found)
		build_id_of_kernel(&module->id, name);
	return found;
}

static void list_modules(struct pool *modules)
{
	FILE *file = fopen("/proc/modules", "re");
	struct loaded_module loaded;
	char name[64];

	modules->head_size = offsetof(struct module, name);
	if (!file)
		return;
	while (next_module(file, name, &loaded)) {
		build_id_of_kernel(&loaded.id, name);
		((struct module *)pool_get(modules, name, strlen(name) + 1))->loaded = loaded;
	}
	fclose(file);
}

void kallsyms_read_kernel(struct kallsyms *kallsyms, struct symbols *symbols)
{
	kallsyms_free(kallsyms);
	list_modules(&kallsyms->modules);
	read_lines(fopen("/proc/kallsyms", "re"), symbols, &kallsyms->modules);
	if (symbols)
		finish(symbols);
	for (size_t i = 0; i < kallsyms->modules.nr; i++)
		finish(&((struct module *)kallsyms->modules.items[i])->symbols);
}

static bool is_same(const struct loaded_module *a, const struct loaded_module *b)
{
	return a->base == b->base && a->size == b->size && !memcmp(&a->id, &b->id, sizeof(a->id));
}

const struct symbols *kallsyms_read_module(struct kallsyms *kallsyms, const char *name,
					   const struct loaded_module *module)
{
	struct module *known = pool_find(&kallsyms->modules, name, strlen(name) + 1);
	struct loaded_module now;

	if (!known || !is_same(&known->loaded, module)) {
		kallsyms_read_kernel(kallsyms, NULL);
		known = pool_find(&kallsyms->modules, name, strlen(name) + 1);
		/* It may have been replaced during the reading. */
		if (!known || !is_same(&known->loaded, module) ||
		    !kallsyms_find_module(name, &now) || !is_same(&now, module))
			return NULL;
	}
	return known->symbols.spans.nr ? &known->symbols : NULL;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	for (size_t i = 0; i < kallsyms->modules.nr; i++)
		symbols_free(&((struct module *)kallsyms->modules.items[i])->symbols);
	pool_free(&kallsyms->modules);
}
