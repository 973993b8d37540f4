/* SPDX-License-Identifier: GPL-2.0-only */
/* What tells one build of a program, or of the kernel, from another. */
#ifndef PMUCTL_NAMES_BUILD_ID_H
#define PMUCTL_NAMES_BUILD_ID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BUILD_ID_SIZE		20	/* all that perf.data has room for */
#define BUILD_ID_TEXT_SIZE	(2 * BUILD_ID_SIZE + 1)

struct build_id {
	uint8_t size;			/* 0 if there is none */
	uint8_t bytes[BUILD_ID_SIZE];	/* the rest are zero */
};

/* These return false, and an id of size 0, if they find none. */
bool build_id_of_file(struct build_id *id, int fd);
/* Of the running kernel, or of a module such as "ext4". */
bool build_id_of_kernel(struct build_id *id, const char *module);
/* Of this process's own vDSO. */
bool build_id_of_vdso(struct build_id *id);

/*
 * For a program that has no build id: one made of all its bytes, which the cache and the names
 * take like any other. perf finds no names for a file that its own table lists under such an id.
 */
bool build_id_of_contents(struct build_id *id, int fd);
/* The same of its first bytes. Neither takes 4 GiB or more. */
bool build_id_of_start(struct build_id *id, int fd, size_t size);
/* What such an id says of the bytes: their CRC-32, and their number. */
uint32_t build_id_contents_crc(const struct build_id *id);
size_t build_id_contents_size(const struct build_id *id);

/* Zeros at the end do not count, since perf pads short ids with them. None equals no other. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* By the file's build id, or by its contents if it has none. */
bool build_id_matches_file(const struct build_id *id, int fd);
/* Keeps as much as there is room for. */
void build_id_set(struct build_id *id, const void *bytes, size_t size);

/* In hexadecimal. Returns text. */
const char *build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);

#endif
