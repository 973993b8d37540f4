/* SPDX-License-Identifier: GPL-2.0-only */
/* For those who keep many files open. */
#ifndef PMUCTL_UTIL_DESCRIPTORS_H
#define PMUCTL_UTIL_DESCRIPTORS_H

#include <stddef.h>

/* As far as it goes. Returns it. */
size_t descriptors_raise_limit(void);
/* For a child: puts it back as we found it. */
void descriptors_restore_limit(void);
/* How many of those wanted one holder may have: a quarter of that limit at most. */
size_t descriptors_share(size_t wanted);
/* Closes it unless it is -1, and makes it so. */
void descriptors_close(int *fd);

#endif
