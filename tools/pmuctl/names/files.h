/* SPDX-License-Identifier: GPL-2.0-only */
/* Files whose paths come from a recording, or from another file, and may lead anywhere. */
#ifndef PMUCTL_NAMES_FILES_H
#define PMUCTL_NAMES_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/message.h"

#define OUR_ROOT (-1)

/*
 * Opens a regular file for reading, below the directory root as if that were "/". Anything
 * else stays unopened, and gives -1 with EMEDIUMTYPE.
 */
PRINTF_LIKE(2) int open_regular(int root, const char *format, ...);
/* One that can serve as a root in its turn, to close; or -1. */
int open_directory(int root, const char *path);
/* What a process sees as "/", to close; or -1. */
int open_root_of(uint32_t pid);
/* A file in memory with these contents, or -1. */
int open_bytes(const void *bytes, size_t size);
/* A small file of /proc or /sys, which open_regular() refuses, and a NUL; to free. Or NULL. */
PRINTF_LIKE(2) char *read_kernel_file(size_t *size, const char *format, ...);
bool write_bytes(int fd, const void *bytes, size_t size);
/* Takes -1 too. */
void close_if_open(int fd);
/* The path without the " (deleted)" that the kernel may have added; to free. */
char *path_before_deletion(const char *path);

#endif
