// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "profile/proc.h"

const char *proc_parse_map(char *line, struct map2_body *body)
{
	const char *rights;

	line[strcspn(line, "\n")] = '\0';
	body->map.start = strtoull(line, &line, 16);
	body->map.length = strtoull(line + 1, &line, 16) - body->map.start;
	rights = line + 1;
	body->protection = (rights[0] == 'r' ? PROT_READ : 0) |
			   (rights[1] == 'w' ? PROT_WRITE : 0) | (rights[2] == 'x' ? PROT_EXEC : 0);
	body->flags = rights[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	body->map.offset = strtoull(rights + 4, &line, 16);
	body->major = strtoul(line, &line, 16);
	body->minor = strtoul(line + 1, &line, 16);
	body->inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	return *line ? line : "//anon";
}

bool proc_next_symbol(FILE *kallsyms, struct kernel_symbol *symbol)
{
	char line[1024], *rest;

	if (!fgets(line, sizeof(line), kallsyms))
		return false;
	symbol->address = strtoull(line, &rest, 16);
	return sscanf(rest, " %*c %511s", symbol->name) == 1;
}
