/* SPDX-License-Identifier: GPL-2.0-only */
/* Source lines and inlined functions, from DWARF. */
#ifndef PMUCTL_NAMES_LINES_H
#define PMUCTL_NAMES_LINES_H

#include "names/image.h"
#include "names/names.h"
#include "util/pool.h"

struct lines;

/* What all objects' searches share. Zero it, and set the first. */
struct source_list {
	bool demangles;
	struct pool strings;
	struct source *sources;
	size_t nr;
};

/*
 * Takes the layout over, but not the descriptors. shared is dwz's file, or -1 if the debug file
 * needs none. Returns NULL if there is nothing to read.
 */
struct lines *lines_open(int debug, int shared, struct layout *layout);
/* Adds to the list what names_find_sources() returns. */
void lines_find(struct lines *lines, uint64_t place, struct source_list *list);
void lines_close(struct lines *lines);

#endif
