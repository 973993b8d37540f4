/* SPDX-License-Identifier: GPL-2.0-only */
/* Allocation that ends the program when it fails. */
#ifndef PMUCTL_UTIL_MEMORY_H
#define PMUCTL_UTIL_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#include "util/message.h"

#ifndef ARRAY_SIZE	/* libiberty has it too */
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* Returns its argument, unless that is NULL. */
void *check_memory(void *memory);
/* Zeroed. */
void *allocate(size_t nr, size_t size);
/* Makes room for one more in an array of nr that only this function has sized. */
void *grow(void *array, size_t nr, size_t size);
/* NULL stays NULL. */
char *copy_string(const char *string);
PRINTF_LIKE(1) char *format_string(const char *format, ...);
char *vformat_string(const char *format, va_list arguments);

#endif
