// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linkers order and size the entries as they like. So an entry is named after the relocation of
 * the slot that it jumps through, and never after its position.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "names/plt.h"
#include "names/stubs.h"
#include "util/memory.h"

struct entry {
	uint64_t place;
	uint64_t size;
};

struct plt {
	struct symbols *symbols;
	struct symbols *resolvers;
	const struct layout *layout;
	Elf *elf;
	unsigned int machine;
	struct entry *entries;
	size_t nr;
	struct spans slots;	/* an item is the entry that jumps through it */
};

static bool read_relocation(Elf_Scn *section, uint64_t number, GElf_Rela *relocation)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Rel plain;

	if (!data || number > INT32_MAX)
		return false;
	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, (int)number, relocation);
	if (!gelf_getrel(data, (int)number, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info };
	return true;
}

static bool find_slot(const struct plt *plt, const struct stub *stub, uint64_t *slot)
{
	const char *name = plt->machine == EM_386 ? ".rel.plt" : ".rela.plt";
	GElf_Rela relocation;
	GElf_Shdr header;

	*slot = stub->operand;
	if (stub->action != STUB_BINDS)
		return stub->action == STUB_JUMPS;
	if (!read_relocation(image_find_section(plt->elf, name, &header), stub->operand,
			     &relocation))
		return false;
	*slot = relocation.r_offset;
	return true;
}

static void find_entries(struct plt *plt, Elf_Scn *section, uint64_t address)
{
	struct stub_code code = { .machine = plt->machine, .address = address };
	GElf_Shdr got;

	if (image_find_section(plt->elf, ".got.plt", &got) ||
	    image_find_section(plt->elf, ".got", &got))
		code.got = got.sh_addr;
	for (code.bytes = image_section_bytes(section, &code.size); code.size;) {
		struct stub stub = stub_decode(&code);
		struct entry entry = { .size = MIN(stub.size, code.size) };
		uint64_t slot;

		if (find_slot(plt, &stub, &slot) &&
		    layout_find_place(plt->layout, code.address, &entry.place)) {
			spans_add(&plt->slots, slot, 1, plt->nr);
			plt->entries = grow(plt->entries, plt->nr, sizeof(*plt->entries));
			plt->entries[plt->nr++] = entry;
		}
		code.bytes += entry.size;
		code.address += entry.size;
		code.size -= entry.size;
	}
}

/* A relocation with no symbol gives a resolver: in its addend, or else in the slot. */
static char *name_indirect(const struct plt *plt, const GElf_Rela *relocation)
{
	uint64_t address = relocation->r_addend, place;
	const struct function *resolver = NULL;

	if (!address && layout_find_place(plt->layout, relocation->r_offset, &place)) {
		const Elf_Data *slot;

		slot = elf_getdata_rawchunk(plt->elf, (int64_t)place, 4, ELF_T_BYTE);
		address = slot ? word_at(slot->d_buf) : 0;
	}
	if (layout_find_place(plt->layout, plt->machine == EM_ARM ? address & ~1ULL : address,
			      &place))
		resolver = symbols_find(plt->resolvers, place);
	if (!resolver)
		return format_string("*ABS*+%#" PRIx64 "@plt", address);
	return format_string("%.*s@plt", (int)strcspn(resolver->name, "@"), resolver->name);
}

static char *name_target(const struct plt *plt, Elf_Scn *dynsym, const GElf_Rela *relocation)
{
	int number = (int)GELF_R_SYM(relocation->r_info);
	const char *name;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!number)
		return name_indirect(plt, relocation);
	if (!gelf_getshdr(dynsym, &header) ||
	    !gelf_getsym(elf_getdata(dynsym, NULL), number, &symbol))
		return NULL;
	name = elf_strptr(plt->elf, header.sh_link, symbol.st_name);
	return name && *name ? format_string("%s@plt", name) : NULL;
}

/* Returns how many entries it has named. */
static size_t name_entries(struct plt *plt, Elf_Scn *relocations, Elf_Scn *dynsym)
{
	GElf_Rela relocation;
	size_t nr = 0;

	for (uint64_t i = 0; read_relocation(relocations, i, &relocation); i++) {
		const struct span *slot = spans_find_inner(&plt->slots, relocation.r_offset);
		char *name = slot ? name_target(plt, dynsym, &relocation) : NULL;

		for (; name && slot; slot = spans_find_outer(slot, relocation.r_offset), nr++)
			symbols_add(plt->symbols, plt->entries[slot->item].place,
				    plt->entries[slot->item].size, SYMBOL_GLOBAL, name);
		free(name);
	}
	return nr;
}

/* The PLT's own come last, and a large program's others are many: go backwards, and stop early. */
static void read_relocations(struct plt *plt)
{
	size_t number = 0, named = 0;
	GElf_Shdr header;

	elf_getshdrnum(plt->elf, &number);
	while (number-- && named < plt->nr) {
		Elf_Scn *section = elf_getscn(plt->elf, number);

		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
			named += name_entries(plt, section, elf_getscn(plt->elf, header.sh_link));
	}
}

void plt_add_entries(struct symbols *symbols, Elf *program, const struct layout *layout,
		     struct symbols *resolvers)
{
	struct plt plt = { symbols, resolvers, layout, program };
	GElf_Shdr header;
	GElf_Ehdr file;

	if (!gelf_getehdr(program, &file))
		return;
	plt.machine = file.e_machine;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(program, section));) {
		const char *name = image_section_name(program, section, &header);

		if (!strcmp(name, ".plt") || !strncmp(name, ".plt.", 5) || !strcmp(name, ".iplt"))
			find_entries(&plt, section, header.sh_addr);
	}
	spans_sort(&plt.slots);
	spans_link(&plt.slots);
	read_relocations(&plt);
	free(plt.slots.spans);
	free(plt.entries);
}
