/* SPDX-License-Identifier: GPL-2.0-only */
/* From places in recorded code to the names of functions and lines. */
#ifndef PMUCTL_NAMES_NAMES_H
#define PMUCTL_NAMES_NAMES_H

#include <stddef.h>
#include <time.h>

#include "names/build_id.h"

struct names;

/* Its strings must last as long as the names do. */
struct names_options {
	const char *symfs;	/* a directory to look in instead of the root, or NULL */
	const char *release;	/* of the recorded kernel, or NULL */
	const char *arch;	/* as uname gives it, or NULL */
	bool mangled;		/* leave C++ and Rust names as they are */
	/* When the recording ended, or 0. A later file with no build id is not the recorded one. */
	struct timespec ended;
};

enum object_kind {
	OBJECT_FILE,
	OBJECT_VDSO,
	OBJECT_JIT,		/* memory with no file; its path is /tmp/perf-PID.map */
	OBJECT_KERNEL,
	OBJECT_MODULE,		/* its path is "[name]", or that of its file */
	OBJECT_KERNEL_JIT,	/* one function, such as a BPF program; its path is its name */
};

/* What a recording says of a mapping's code. */
struct origin {
	enum object_kind kind;
	const char *path;
	struct build_id build_id;
	uint64_t inode;		/* or 0 */
	uint32_t pid;		/* of a process that had it mapped */
	bool is_32_bit;		/* for a vDSO */
	/* A module's start. For the kernel, the address of the anchor. */
	uint64_t base;
	const char *anchor;	/* a symbol of the kernel, such as _text, or NULL */
};

/* The part of it that the rest of the program may read. */
struct object {
	struct origin origin;	/* with its own copies of the strings */
	const char *name;	/* for showing, such as libc.so.6 or [ext4] */
};

/*
 * A place is an offset in a file or a vDSO, and else an address as it was recorded.
 * All strings below may hold any bytes. They last as long as the names do, but a
 * JIT's function only until the next search of a live view.
 */
struct function {
	const char *name;
	uint64_t start;		/* a place */
};

struct source {
	const char *inlined;	/* the function's name, or NULL for the one that has the code */
	const char *file;	/* or NULL */
	unsigned int line;
};

struct names *names_open(const struct names_options *options);
/* It reads no file. Origins that mean the same code get the same object. */
struct object *names_get_object(struct names *names, const struct origin *origin);
/*
 * Returns NULL for a place outside every symbol. The first call for an object
 * loads its symbols, and gives one notice if it cannot.
 */
const struct function *names_find_function(struct names *names, struct object *object,
					   uint64_t place);
/*
 * The functions that are inlined at a place, innermost first, and then the one that has
 * the code; each with its own line. Returns how many, which is 0 with no debug information.
 * The array lasts until the next call.
 */
size_t names_find_sources(struct names *names, struct object *object, uint64_t place,
			  const struct source **sources);
/* For unwinding: descriptors of the recorded build's program or debug file, to close; or -1. */
int names_open_program(struct names *names, struct object *object);
int names_open_debug_file(struct names *names, struct object *object);
void names_close(struct names *names);

#endif
