/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of the running kernel and its modules. */
#ifndef PMUCTL_NAMES_KALLSYMS_H
#define PMUCTL_NAMES_KALLSYMS_H

#include "names/symbols.h"
#include "util/pool.h"

/* Where a module is, and which build of it. */
struct loaded_module {
	struct build_id id;
	uint64_t base;		/* 0 if it is hidden from us */
	uint64_t size;
};

/* What the last reading found of modules, since a reading is slow. Zero it to begin. */
struct kallsyms {
	struct pool modules;
};

/* The kernel's own symbols from a file in that format; none if its addresses are hidden. */
void kallsyms_read_file(struct symbols *symbols, int fd);
void kallsyms_read_kernel(struct kallsyms *kallsyms, struct symbols *symbols);
bool kallsyms_find_module(const char *name, struct loaded_module *module);
/* NULL if it is no longer there, or has no symbols. They last until the next call. */
const struct symbols *kallsyms_read_module(struct kallsyms *kallsyms, const char *name,
					   const struct loaded_module *module);
void kallsyms_free(struct kallsyms *kallsyms);

#endif
