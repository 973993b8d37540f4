/* SPDX-License-Identifier: GPL-2.0-only */
/* A module's file in memory, with its imports pointed at the stand-ins of pmu_fault. */
#ifndef IMAGE_H
#define IMAGE_H

#include <elf.h>
#include <stddef.h>

#define FAULT_MODULE	"/with/tests/pmu_fault.ko"

struct image {
	char *bytes;
	size_t size;
	Elf64_Sym *symbols;
	size_t nr_symbols;
	Elf64_Shdr *names;
};

struct image image_read(const char *path);
/* No code changes: only the names and versions of imports. */
struct image image_read_faulty(const char *path);
/* The name of the symbol if it is an import that goes to the kernel itself, or else NULL. */
const char *image_plain_import(const struct image *image, size_t index);
/* Returns 0 or a negative errno. */
int image_load(const struct image *image, const char *parameters);
void image_free(struct image *image);

#endif
