// SPDX-License-Identifier: GPL-2.0-only
#include "cpuset.h"
#include "util/cpus.h"
#include "util/text.h"

bool cpus_have(const struct cpus *cpus, unsigned int cpu)
{
	return cpuset_has(cpus->bits, sizeof(cpus->bits), cpu);
}

bool cpus_parse(struct cpus *cpus, const char *list)
{
	do {
		uint64_t first, last;

		if (!text_take_number(&list, CPUS_MAX - 1, &first))
			return false;
		last = first;
		if (*list == '-') {
			list++;
			if (!text_take_number(&list, CPUS_MAX - 1, &last) || last < first)
				return false;
		}
		for (uint64_t cpu = first; cpu <= last; cpu++)
			cpuset_add(cpus->bits, cpu);
	} while (*list++ == ',');
	return !list[-1];
}

void cpus_print(FILE *file, const struct cpus *cpus)
{
	const char *separator = "";

	for (unsigned int cpu = 0; cpu < CPUS_MAX; cpu++) {
		unsigned int first = cpu;

		if (!cpus_have(cpus, cpu))
			continue;
		while (cpus_have(cpus, cpu + 1))
			cpu++;
		fprintf(file, "%s%u", separator, first);
		if (cpu > first)
			fprintf(file, "-%u", cpu);
		separator = ",";
	}
}
