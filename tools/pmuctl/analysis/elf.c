// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/elf.h"
#include "util/memory.h"

/* Offsets stay the same wherever, and however, a program is loaded. */
static bool find_offset(Elf *elf, uint64_t address, uint64_t *offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    address - segment.p_vaddr < segment.p_filesz) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			return true;
		}
	}
	return false;
}

static enum binding binding_of(const GElf_Sym *symbol)
{
	switch (GELF_ST_BIND(symbol->st_info)) {
	case STB_LOCAL:
		return BINDING_LOCAL;
	case STB_WEAK:
		return BINDING_WEAK;
	default:
		return BINDING_GLOBAL;
	}
}

static void add_functions(struct symbols *symbols, Dwfl_Module *module)
{
	int nr = dwfl_module_getsymtab(module);
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(module, &bias);

	for (int i = 0; elf && i < nr; i++) {
		GElf_Addr address;
		GElf_Word section;
		GElf_Sym symbol;
		uint64_t offset;
		const char *name = dwfl_module_getsym_info(module, i, &symbol, &address,
							   &section, NULL, NULL);

		if (name && symbol.st_size && section != SHN_UNDEF &&
		    GELF_ST_TYPE(symbol.st_info) != STT_OBJECT &&
		    GELF_ST_TYPE(symbol.st_info) != STT_TLS &&
		    find_offset(elf, address - bias, &offset))
			symbols_add(symbols, offset, symbol.st_size, binding_of(&symbol), name);
	}
	symbols_sort(symbols);
}

const char *elf_load_symbols(struct symbols *symbols, const char *path)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	const char *problem = NULL;
	Dwfl_Module *module;
	struct stat status;
	Dwfl *session;

	/* A recording may name a device or a pipe, which must not be opened. */
	if (stat(path, &status))
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "not a regular file";

	session = check_memory(dwfl_begin(&callbacks));
	module = dwfl_report_elf(session, path, path, -1, 0, true);
	if (module && !dwfl_report_end(session, NULL, NULL))
		add_functions(symbols, module);
	else
		problem = dwfl_errmsg(-1);
	dwfl_end(session);
	return problem;
}
