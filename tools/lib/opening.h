/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_OPENING_H
#define LIBPMUCTL_OPENING_H

#include <stddef.h>

/* Puts a failure of pmuctl_open() into words, with the next step. */
void pmuctl_explain_opening(int err, char *text, size_t size);

#endif
