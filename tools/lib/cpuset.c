// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpuset.h"

static void add_list(uint8_t *set, size_t size, char *list)
{
	while (isdigit((unsigned char)*list)) {
		size_t first = strtoul(list, &list, 10);
		size_t last = *list == '-' ? strtoul(list + 1, &list, 10) : first;

		for (size_t cpu = first; cpu <= last && cpu / 8 < size; cpu++)
			cpuset_add(set, cpu);
		if (*list == ',')
			list++;
	}
}

void pmuctl_cpuset_add_listed(uint8_t *set, size_t size, const char *path, const char *label)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t capacity;

	if (!file)
		return;
	while (getline(&line, &capacity, file) > 0) {
		if (!strncmp(line, label, strlen(label)))
			add_list(set, size, line + strlen(label));
	}
	free(line);
	fclose(file);
}
