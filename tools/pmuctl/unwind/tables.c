// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <unistd.h>

#include "names/image.h"
#include "unwind/tables.h"
#include "util/memory.h"

/* The dynamic linker's entry code has no CFI, and makes its calls within so many bytes. */
#define ENTRY_CODE_SIZE		128
#define X86_PLT_ENTRY_SIZE	16

struct image {
	Elf *elf;
	bool is_read;	/* its .debug_frame, which is seldom needed */
	Dwarf *dwarf;
};

struct tables {
	struct names *names;
	struct object *object;
	const struct isa *isa;
	struct image own, debug;
	struct layout layout;
	Dwarf_CFI *eh_frame;
};

static Elf *map_file(int fd, const struct isa *isa)
{
	GElf_Ehdr header;
	Elf *elf;

	if (fd < 0)
		return NULL;
	elf = image_map(fd);
	if (!gelf_getehdr(elf, &header) || header.e_machine != isa->machine ||
	    header.e_ident[EI_DATA] != ELFDATA2LSB) {
		elf_end(elf);
		elf = NULL;
	}
	close(fd);
	return elf;
}

struct tables *tables_open(struct names *names, struct object *object, const struct isa *isa)
{
	Elf *elf = map_file(names_open_program(names, object), isa);
	struct tables *tables;

	if (!elf)
		return NULL;
	tables = allocate(1, sizeof(*tables));
	*tables = (struct tables){ names, object, isa, { elf } };
	layout_of_program(&tables->layout, elf, elf);
	tables->eh_frame = dwarf_getcfi_elf(elf);
	return tables;
}

static Dwarf_CFI *get_debug_frame(struct image *image)
{
	GElf_Shdr header;

	/* libdw unpacks all debug sections at once, so look first. */
	if (!image->is_read && image->elf &&
	    (image_find_section(image->elf, ".debug_frame", &header) ||
	     image_find_section(image->elf, ".zdebug_frame", &header)))
		image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	image->is_read = true;
	return image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
}

static struct rule *find_in_cfi(struct tables *tables, uint64_t address)
{
	const struct isa *isa = tables->isa;
	struct rule *rule = rule_from_cfi(isa, tables->eh_frame, address);

	if (!rule)
		rule = rule_from_cfi(isa, get_debug_frame(&tables->own), address);
	if (rule)
		return rule;
	if (!tables->debug.is_read)
		tables->debug.elf =
			map_file(names_open_debug_file(tables->names, tables->object), isa);
	return rule_from_cfi(isa, get_debug_frame(&tables->debug), address);
}

/* Only GNU ld describes its PLT, and only on x86. Binding a function lazily moves the stack. */
static bool is_plt_jump(const struct tables *tables, uint64_t address)
{
	static const char *const plain[] = { ".plt.sec", ".plt.got", ".iplt" };
	Elf *elf = tables->own.elf;
	GElf_Shdr header;
	uint64_t offset;

	for (size_t i = 0; i < ARRAY_SIZE(plain); i++) {
		if (image_find_section(elf, plain[i], &header) &&
		    address - header.sh_addr < header.sh_size)
			return true;
	}
	if (!image_find_section(elf, ".plt", &header) || address - header.sh_addr >= header.sh_size)
		return false;
	offset = address - header.sh_addr;
	if (!image_find_section(elf, ".dynamic", &header))
		return true;
	return offset >= tables->isa->plt_header_size &&
	       (tables->isa->has_link_register || !(offset % X86_PLT_ENTRY_SIZE));
}

static bool is_bare_entry_code(struct tables *tables, uint64_t address)
{
	GElf_Ehdr header;
	struct rule *rule;
	bool is_bare;

	if (!tables->eh_frame || !gelf_getehdr(tables->own.elf, &header) || !header.e_entry ||
	    address - header.e_entry >= ENTRY_CODE_SIZE)
		return false;
	rule = find_in_cfi(tables, header.e_entry);
	is_bare = !rule;
	free(rule);
	return is_bare;
}

struct rule *tables_find_rule(struct tables *tables, uint64_t place)
{
	struct rule *rule;
	uint64_t address;

	if (!layout_find_address(&tables->layout, place, &address))
		return NULL;
	rule = find_in_cfi(tables, address);
	if (rule)
		return rule;
	if (is_plt_jump(tables, address))
		return rule_at_call(tables->isa);
	return is_bare_entry_code(tables, address) ? rule_for_outermost() : NULL;
}

struct cursor tables_code(const struct tables *tables, uint64_t place)
{
	struct cursor code = {};

	code.at = elf_rawfile(tables->own.elf, &code.left);
	cursor_split(&code, place);
	return code;
}

static void close_image(struct image *image)
{
	dwarf_end(image->dwarf);
	elf_end(image->elf);
}

void tables_close(struct tables *tables)
{
	if (!tables)
		return;
	if (tables->eh_frame)
		dwarf_cfi_end(tables->eh_frame);
	close_image(&tables->own);
	close_image(&tables->debug);
	free(tables->layout.segments);
	free(tables);
}
