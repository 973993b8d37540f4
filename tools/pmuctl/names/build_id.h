/* SPDX-License-Identifier: GPL-2.0-only */
/* What tells one build of a program, or of the kernel, from another. */
#ifndef PMUCTL_NAMES_BUILD_ID_H
#define PMUCTL_NAMES_BUILD_ID_H

#include <stdbool.h>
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

/* In hexadecimal. Returns text. */
const char *build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);

#endif
