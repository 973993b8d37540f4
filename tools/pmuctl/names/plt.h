/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_NAMES_PLT_H
#define PMUCTL_NAMES_PLT_H

#include "names/image.h"
#include "names/symbols.h"

/* Adds each entry as NAME@plt. resolvers has the program's indirect functions, by place. */
void plt_add_entries(struct symbols *symbols, struct Elf *program, const struct layout *layout,
		     struct symbols *resolvers);

#endif
