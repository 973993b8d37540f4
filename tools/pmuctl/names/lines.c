// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <stdlib.h>

#include "names/demangle.h"
#include "names/lines.h"
#include "names/scopes.h"
#include "util/index.h"
#include "util/memory.h"

struct unit {
	Dwarf_Die die;
	/* Below this, libdw mixes the lines of discarded functions with the real ones. */
	uint64_t discarded_end;
	bool loaded;
	struct scopes scopes;
};

/* One of libdw's strings, as it is shown. */
struct translation {
	const char *original;
	const char *shown;
};

struct lines {
	Elf *elf;
	Dwarf *dwarf;
	Elf *shared_elf;
	Dwarf *shared;
	struct layout layout;
	struct spans code;	/* the executable sections */
	struct unit *units;
	size_t nr_units;
	struct spans ranges;	/* an item is a unit */
	struct index names, paths;
};

static void find_code(struct lines *lines)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(lines->elf, section))) {
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
			spans_add(&lines->code, header.sh_addr, header.sh_size, 0);
	}
	spans_sort(&lines->code);
	spans_link(&lines->code);
}

/* Not from .debug_aranges, which clang and rustc leave out. */
static void find_units(struct lines *lines)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;

	/* Asked for a split unit's DIE, libdw would open whatever path the file names. */
	while (!dwarf_get_units(lines->dwarf, cu, &cu, NULL, NULL, &die, NULL)) {
		struct unit unit = { die };

		if (!die.addr || !scopes_add_ranges(&lines->ranges, &unit.die, lines->nr_units,
						    &lines->code, &unit.discarded_end))
			continue;
		lines->units = grow(lines->units, lines->nr_units, sizeof(*lines->units));
		lines->units[lines->nr_units++] = unit;
	}
	spans_sort(&lines->ranges);
	spans_link(&lines->ranges);
}

struct lines *lines_open(int debug, int shared, struct layout *layout)
{
	struct lines *lines = allocate(1, sizeof(*lines));

	lines->layout = *layout;
	lines->names = (struct index){ sizeof(char *), sizeof(struct translation) };
	lines->paths = lines->names;
	lines->elf = image_map(debug);
	lines->shared_elf = image_map(shared);
	if (lines->elf)
		lines->dwarf = dwarf_begin_elf(lines->elf, DWARF_C_READ, NULL);
	if (lines->shared_elf)
		lines->shared = dwarf_begin_elf(lines->shared_elf, DWARF_C_READ, NULL);
	if (!lines->dwarf || (shared >= 0 && !lines->shared)) {
		lines_close(lines);
		return NULL;
	}
	if (lines->shared)
		dwarf_setalt(lines->dwarf, lines->shared);
	find_code(lines);
	find_units(lines);
	return lines;
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word *number)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr(die, name, &attribute), number);
}

/* It frees changed, which is NULL to show the original. */
static void translate(struct translation *translation, struct source_list *list, char *changed)
{
	translation->shown = pool_string(&list->strings, changed ? changed : translation->original);
	free(changed);
}

static const char *show_function(struct lines *lines, struct source_list *list, Dwarf_Die *die)
{
	const char *name = string_of(die, DW_AT_linkage_name);
	struct translation *translation;

	if (!name)
		name = string_of(die, DW_AT_MIPS_linkage_name);
	if (!name)
		name = string_of(die, DW_AT_name);
	if (!name || !*name)
		return "[unknown]";
	translation = index_get(&lines->names, &name);
	if (!translation->shown)
		translate(translation, list, list->demangles ? demangle(name) : NULL);
	return translation->shown;
}

static const char *show_path(struct lines *lines, struct source_list *list, struct unit *unit,
			     const char *path)
{
	struct translation *translation;
	const char *directory;

	if (!path)
		return NULL;
	translation = index_get(&lines->paths, &path);
	if (translation->shown)
		return translation->shown;
	directory = path[0] == '/' ? NULL : string_of(&unit->die, DW_AT_comp_dir);
	if (directory && directory[0] != '/')
		directory = NULL;
	translate(translation, list, directory ? format_string("%s/%s", directory, path) : NULL);
	return translation->shown;
}

static struct source find_line(struct lines *lines, struct source_list *list, struct unit *unit,
			       uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	int number;

	if (address < unit->discarded_end || dwarf_lineno(row, &number))
		return (struct source){};
	return (struct source){ NULL, show_path(lines, list, unit, dwarf_linesrc(row, NULL, NULL)),
				number };
}

static struct source find_call(struct lines *lines, struct source_list *list, struct unit *unit,
			       Dwarf_Die *call)
{
	Dwarf_Word file, number;
	Dwarf_Files *files;
	const char *path;

	if (!number_of(call, DW_AT_call_file, &file) ||
	    !number_of(call, DW_AT_call_line, &number) ||
	    dwarf_getsrcfiles(&unit->die, &files, NULL))
		return (struct source){};
	path = dwarf_filesrc(files, file, NULL, NULL);
	return (struct source){ NULL, show_path(lines, list, unit, path), number };
}

static void add_source(struct source_list *list, struct source source)
{
	list->sources = grow(list->sources, list->nr, sizeof(*list->sources));
	list->sources[list->nr++] = source;
}

static void find_in_unit(struct lines *lines, struct source_list *list, struct unit *unit,
			 uint64_t address)
{
	struct source source = find_line(lines, list, unit, address);
	const struct scope *scope;
	const struct span *span;
	Dwarf_Die call;

	if (!unit->loaded)
		scopes_load(&unit->scopes, &unit->die, &lines->code);
	unit->loaded = true;

	span = spans_find_latest(&unit->scopes.spans, address);
	for (scope = span ? &unit->scopes.scopes[span->item] : NULL;
	     scope && scope->caller != NO_SCOPE && dwarf_offdie(lines->dwarf, scope->die, &call);
	     scope = &unit->scopes.scopes[scope->caller]) {
		source.inlined = show_function(lines, list, &call);
		add_source(list, source);
		source = find_call(lines, list, unit, &call);
	}
	if (list->nr || source.file)
		add_source(list, source);
}

void lines_find(struct lines *lines, uint64_t place, struct source_list *list)
{
	const struct span *range, *first;
	uint64_t address;

	if (!layout_find_address(&lines->layout, place, &address))
		return;
	/* Several units may claim a C++ template's code. The linker kept the first one's. */
	first = spans_find_inner(&lines->ranges, address);
	for (range = first; range; range = spans_find_outer(range, address)) {
		if (range->item < first->item)
			first = range;
	}
	if (first)
		find_in_unit(lines, list, &lines->units[first->item], address);
}

void lines_close(struct lines *lines)
{
	if (!lines)
		return;
	for (size_t i = 0; i < lines->nr_units; i++)
		scopes_free(&lines->units[i].scopes);
	free(lines->units);
	free(lines->ranges.spans);
	free(lines->code.spans);
	free(lines->layout.segments);
	index_free(&lines->names);
	index_free(&lines->paths);
	dwarf_end(lines->dwarf);
	dwarf_end(lines->shared);
	elf_end(lines->elf);
	elf_end(lines->shared_elf);
	free(lines);
}
