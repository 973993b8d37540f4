// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "util/memory.h"
#include "util/sysfs.h"

int64_t sysfs_read_number(int64_t fallback, const char *format, ...)
{
	int64_t number = fallback;
	char *path, line[32];
	va_list arguments;
	FILE *file;

	va_start(arguments, format);
	path = vformat_string(format, arguments);
	va_end(arguments);
	file = fopen(path, "re");
	free(path);
	if (!file)
		return fallback;
	if (fgets(line, sizeof(line), file))
		number = strtoll(line, NULL, 0);
	fclose(file);
	return number;
}
