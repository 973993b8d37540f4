// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/memory.h"

void *check_memory(void *memory)
{
	if (!memory)
		fail("out of memory; free some and try again");
	return memory;
}

void *allocate(size_t nr, size_t size)
{
	return check_memory(calloc(nr ? nr : 1, size));
}

/* The capacity is implied: at least the power of two at or above nr. */
void *grow(void *array, size_t nr, size_t size)
{
	if (nr & (nr - 1))
		return array;
	return check_memory(reallocarray(array, nr ? 2 * nr : 1, size));
}

char *copy_string(const char *string)
{
	return string ? check_memory(strdup(string)) : NULL;
}

char *vformat_string(const char *format, va_list arguments)
{
	char *string;

	return check_memory(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *format_string(const char *format, ...)
{
	va_list arguments;
	char *string;

	va_start(arguments, format);
	string = vformat_string(format, arguments);
	va_end(arguments);
	return string;
}
