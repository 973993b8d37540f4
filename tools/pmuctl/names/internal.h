/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the names share, and the rest of the program does not see. */
#ifndef PMUCTL_NAMES_INTERNAL_H
#define PMUCTL_NAMES_INTERNAL_H

#include <sys/utsname.h>

#include "names/debug_file.h"
#include "names/kallsyms.h"
#include "names/lines.h"
#include "names/names.h"

#define JIT_TAIL_SIZE 256

/* A JIT's map, in the parts that it had grown by each time that we looked. */
struct jit_map {
	struct symbols *parts;
	size_t nr;
	uint64_t offset;	/* of what is unread */
	char tail[JIT_TAIL_SIZE];	/* what comes before that */
	uint64_t size;
	struct timespec written;
	time_t looked;
};

/* No descriptor stays open for one, since there may be thousands. */
struct known_object {
	struct object object;
	uint32_t latest_pid;	/* which may live when the origin's has gone */
	bool complained;
	bool has_symbols;	/* we have tried to load them */
	bool has_lines;		/* likewise */
	struct symbols symbols;
	struct jit_map jit_map;
	struct lines *lines;
	char key[];
};

struct names {
	struct names_options options;
	int root;		/* the directory of --symfs, or OUR_ROOT */
	struct utsname host;
	bool same_arch;		/* as the host's, for all we know */
	bool same_release;
	struct store store;
	struct kallsyms kallsyms;
	struct pool objects;
	struct pool strings;
	struct source_list list;
};

/* Only an object's first complaint is shown. */
PRINTF_LIKE(2) void object_complain(struct known_object *known, const char *format, ...);

/* For files and vDSOs. It complains if it returns -1. */
int program_open(struct names *names, struct known_object *known);
/* Where the object's files may be. End it, to close its roots. */
void program_begin_search(struct names *names, struct known_object *known,
			  struct debug_search *search);
void program_end_search(struct names *names, struct debug_search *search);

#define KALLSYMS_HIDDEN "/proc/kallsyms hides its addresses from you; report as root, or see sysctl kernel.kptr_restrict"
#define MOVED_WITHOUT_ID "it was recorded with no build id, and is no longer where it was; record again"

/* For a module too. The symbols are then still counted from its start. */
bool kernel_load_cached(struct names *names, struct known_object *known);
void kernel_load_symbols(struct names *names, struct known_object *known);
void module_load_symbols(struct names *names, struct known_object *known);
/* A vmlinux of the recorded build, and how far the kernel was from its addresses; or -1. */
int kernel_open_image(struct names *names, struct known_object *known, enum detail wanted,
		      uint64_t *shift);

const struct function *jit_find_function(struct names *names, struct known_object *known,
					 uint64_t address);
void jit_free(struct jit_map *map);

#endif
