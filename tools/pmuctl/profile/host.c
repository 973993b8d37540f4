// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "profile/host.h"
#include "util/memory.h"
#include "util/proc.h"

#define CPUINFO	"/proc/cpuinfo"
#define MIDR	"/sys/devices/system/cpu/cpu0/regs/identification/midr_el1"

char *host_cpu_description(void)
{
	return proc_find_value(CPUINFO, "model name");
}

static char *x86_cpu_id(void)
{
	static const char *const keys[] = { "vendor_id", "cpu family", "model", "stepping" };
	char *id = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		char *part = proc_find_value(CPUINFO, keys[i]), *before = id;

		id = part ? format_string("%s%s%s", id ? id : "", id ? "," : "", part) : NULL;
		free(before);
		free(part);
		if (!id)
			break;
	}
	return id;
}

char *host_cpu_id(void)
{
	FILE *file = fopen(MIDR, "re");
	char midr[32];
	bool found;

	if (!file)
		return x86_cpu_id();
	found = fscanf(file, "%31s", midr) == 1;
	fclose(file);
	return found ? copy_string(midr) : NULL;
}

uint64_t host_memory_kib(void)
{
	return (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 1024;
}
