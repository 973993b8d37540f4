/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ANALYSIS_ELF_H
#define PMUCTL_ANALYSIS_ELF_H

#include "analysis/symbols.h"

/*
 * Loads a program's functions by their offsets in the file, with those of its
 * debug file if one is installed. Returns NULL, or why it could not.
 */
const char *elf_load_symbols(struct symbols *symbols, const char *path);

#endif
