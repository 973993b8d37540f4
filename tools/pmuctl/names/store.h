/* SPDX-License-Identifier: GPL-2.0-only */
/* The directory of the build-id cache, and its entries. */
#ifndef PMUCTL_NAMES_STORE_H
#define PMUCTL_NAMES_STORE_H

#include "names/build_id.h"

enum entry_kind {
	ENTRY_PROGRAM,
	ENTRY_DEBUG,
	ENTRY_SYMBOLS,		/* a listing of the kernel or a module, counted from its start */
	ENTRY_JIT_MAP,
};

struct store {
	int directory;		/* -1 if there is none */
	char *path;
	uint64_t limit;		/* in bytes; 0 if the cache is off */
};

/* An entry that is being written. Nobody sees it until it is whole. */
struct draft {
	int fd;
	char name[BUILD_ID_TEXT_SIZE + 8];
};

/* Returns why it is of no use, to free; or NULL, also if it is turned off. Close it either way. */
char *store_open(struct store *store, bool create);
/* Opens an entry and marks it as used, or returns -1. */
int store_find(const struct store *store, const struct build_id *id, enum entry_kind kind);
/* These two set errno when they fail. */
bool store_begin(const struct store *store, struct draft *draft);
bool store_commit(const struct store *store, struct draft *draft, const struct build_id *id,
		  enum entry_kind kind);
void store_abandon(const struct store *store, struct draft *draft);
/* Deletes dead writers' drafts, and what has gone unused longest until the rest fits. */
void store_trim(const struct store *store);
void store_close(struct store *store);

/* A file such as "elf" or "kallsyms" in perf's cache, or -1. */
int store_find_perfs(const struct build_id *id, const char *file);

#endif
