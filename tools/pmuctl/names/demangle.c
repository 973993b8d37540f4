// SPDX-License-Identifier: GPL-2.0-only
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

#include "names/demangle.h"
#include "util/memory.h"

char *demangle(const char *name)
{
	/* A version, or "@plt", is no part of the mangling. */
	const char *suffix = strchrnul(name, '@');
	char *stem, *plain, *whole;

	if (name[0] != '_')
		return NULL;
	stem = check_memory(strndup(name, suffix - name));
	plain = cplus_demangle(stem, DMGL_AUTO);
	whole = plain ? format_string("%s%s", plain, suffix) : NULL;
	free(plain);
	free(stem);
	return whole;
}
