/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions in ELF symbol tables. */
#ifndef PMUCTL_NAMES_SYMTAB_H
#define PMUCTL_NAMES_SYMTAB_H

#include "names/image.h"
#include "names/symbols.h"

/* By offset, with the PLT. detailed is a file of the same build with more symbols, or NULL. */
void symtab_load_program(struct symbols *symbols, struct Elf *program, struct Elf *detailed);
/* By address, plus the shift. */
void symtab_load_kernel(struct symbols *symbols, struct Elf *vmlinux, uint64_t shift);
/* Only the first section of code, which lies at the base; the kernel alone knows the rest. */
void symtab_load_module(struct symbols *symbols, struct Elf *module, uint64_t base);
bool symtab_find_address(Elf *elf, const char *name, uint64_t *address);

#endif
