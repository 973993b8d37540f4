// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "names/plt.h"
#include "names/symtab.h"

struct loader {
	struct symbols *symbols;
	struct symbols resolvers;		/* the indirect functions, which the PLT may call */
	Elf *program;
	struct layout program_layout;
	/* Of the file that is being read. */
	struct layout layout;
	unsigned int machine;
	bool only_exports;
	Elf_Scn *only_section;	/* or NULL */
};

struct reader {
	Elf *elf;
	Elf_Data *symbols;
	Elf_Data *sections;		/* their numbers, in a file with very many */
	size_t names;
	int next;
};

static bool begin_reading(struct reader *reader, Elf *elf, unsigned int type)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		int numbers;

		if (!gelf_getshdr(section, &header) || header.sh_type != type)
			continue;
		numbers = elf_scnshndx(section);
		*reader = (struct reader){ elf, elf_getdata(section, NULL), NULL, header.sh_link };
		if (numbers > 0)
			reader->sections = elf_getdata(elf_getscn(elf, numbers), NULL);
		return reader->symbols;
	}
	return false;
}

/* Returns the name of the next symbol that lies in a section, or NULL. */
static const char *read_symbol(struct reader *reader, GElf_Sym *symbol, Elf_Scn **section)
{
	Elf32_Word number;

	while (gelf_getsymshndx(reader->symbols, reader->sections, reader->next++, symbol,
				&number)) {
		const char *name = elf_strptr(reader->elf, reader->names, symbol->st_name);

		if (symbol->st_shndx != SHN_XINDEX)
			number = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : SHN_UNDEF;
		*section = number == SHN_UNDEF ? NULL : elf_getscn(reader->elf, number);
		if (name && *name && *section)
			return name;
	}
	return NULL;
}

static enum symbol_kind kind_of(const GElf_Sym *symbol)
{
	if (GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE && !symbol->st_size)
		return SYMBOL_LABEL;
	switch (GELF_ST_BIND(symbol->st_info)) {
	case STB_GLOBAL:
		return SYMBOL_GLOBAL;
	case STB_WEAK:
		return SYMBOL_WEAK;
	default:
		return SYMBOL_LOCAL;
	}
}

/* $x, $a.1 and the like only say what kind of instructions or data follow. */
static bool is_mapping_symbol(const struct loader *loader, const char *name)
{
	return (loader->machine == EM_ARM || loader->machine == EM_AARCH64) && name[0] == '$' &&
	       name[1] && strchr("adtx", name[1]) && (!name[2] || name[2] == '.');
}

/* Functions that have lost their symbols may follow a sizeless one, so ask the unwind table. */
static uint64_t limit_size(const struct loader *loader, uint64_t place, uint64_t size)
{
	uint64_t address;

	if (!loader->program || !layout_find_address(&loader->program_layout, place, &address))
		return size;
	if (loader->only_exports && image_next_function(loader->program, address) != address)
		return 1;
	return MIN(size, image_next_function(loader->program, address + 1) - address);
}

static void add_symbol(struct loader *loader, const GElf_Sym *symbol, Elf_Scn *section,
		       const char *name)
{
	unsigned int type = GELF_ST_TYPE(symbol->st_info);
	bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
	uint64_t address = symbol->st_value, place, rest;
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) || is_mapping_symbol(loader, name) ||
	    !(is_function || header.sh_flags & SHF_EXECINSTR))
		return;
	/* The lowest bit marks Thumb code. */
	if (is_function && loader->machine == EM_ARM)
		address &= ~1ULL;
	if (address - header.sh_addr >= header.sh_size ||
	    !layout_find_place(&loader->layout, address, &place))
		return;
	rest = header.sh_size - (address - header.sh_addr);

	/* A PLT entry is best known by the name that is exported, even if that is weak. */
	if (type == STT_GNU_IFUNC)
		symbols_add(&loader->resolvers, place, 1,
			    kind_of(symbol) == SYMBOL_LOCAL ? SYMBOL_LOCAL : SYMBOL_GLOBAL, name);
	if (type == STT_OBJECT)
		symbols_add(loader->symbols, place, 0, SYMBOL_BOUNDARY, name);
	else if (!is_function && type != STT_NOTYPE)
		return;
	else if (symbol->st_size)
		symbols_add(loader->symbols, place, MIN(symbol->st_size, rest), kind_of(symbol),
			    name);
	else
		symbols_add_sizeless(loader->symbols, place, limit_size(loader, place, rest),
				     kind_of(symbol), name);
}

/* Returns whether the file has such a table. */
static bool add_symbols(struct loader *loader, Elf *elf, unsigned int type)
{
	struct reader reader;
	GElf_Ehdr header;
	Elf_Scn *section;
	const char *name;
	GElf_Sym symbol;

	if (!gelf_getehdr(elf, &header) || !begin_reading(&reader, elf, type))
		return false;
	loader->machine = header.e_machine;
	if (loader->program)
		layout_of_program(&loader->layout, loader->program, elf);
	else
		layout_shifted(&loader->layout, 0);
	while ((name = read_symbol(&reader, &symbol, &section))) {
		if (!loader->only_section || section == loader->only_section)
			add_symbol(loader, &symbol, section, name);
	}
	free(loader->layout.segments);
	return true;
}

void symtab_load_program(struct symbols *symbols, Elf *program, Elf *detailed)
{
	struct loader loader = { .symbols = symbols, .program = program };

	layout_of_program(&loader.program_layout, program, program);
	if (!add_symbols(&loader, detailed, SHT_SYMTAB) &&
	    !add_symbols(&loader, program, SHT_SYMTAB)) {
		Elf *embedded = image_open_embedded(program);

		loader.only_exports = !add_symbols(&loader, embedded, SHT_SYMTAB);
		elf_end(embedded);
	}
	add_symbols(&loader, program, SHT_DYNSYM);

	symbols_finish(&loader.resolvers);
	plt_add_entries(symbols, program, &loader.program_layout, &loader.resolvers);
	symbols_finish(symbols);
	symbols_free(&loader.resolvers);
	free(loader.program_layout.segments);
}

static void load_by_address(struct symbols *symbols, Elf *elf, Elf_Scn *only_section,
			    uint64_t shift)
{
	struct loader loader = { .symbols = symbols, .only_section = only_section };

	add_symbols(&loader, elf, SHT_SYMTAB);
	symbols_finish(symbols);
	symbols_shift(symbols, shift);
	symbols_free(&loader.resolvers);
}

void symtab_load_kernel(struct symbols *symbols, Elf *vmlinux, uint64_t shift)
{
	load_by_address(symbols, vmlinux, NULL, shift);
}

void symtab_load_module(struct symbols *symbols, Elf *module, uint64_t base)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(module, section));) {
		const char *name = image_section_name(module, section, &header);

		if (!(header.sh_flags & SHF_EXECINSTR) || !header.sh_size)
			continue;
		if (!strcmp(name, ".text") && !header.sh_addr)
			load_by_address(symbols, module, section, base);
		return;
	}
}

bool symtab_find_address(Elf *elf, const char *name, uint64_t *address)
{
	struct reader reader;
	Elf_Scn *section;
	const char *found;
	GElf_Sym symbol;

	if (!begin_reading(&reader, elf, SHT_SYMTAB))
		return false;
	while ((found = read_symbol(&reader, &symbol, &section))) {
		if (!strcmp(found, name)) {
			*address = symbol.st_value;
			return true;
		}
	}
	return false;
}
