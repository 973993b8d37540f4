/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of CPUs, laid out as the ABI wants them. */
#ifndef PMUCTL_UTIL_CPUS_H
#define PMUCTL_UTIL_CPUS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CPUS_MAX 65536

struct cpus {
	uint8_t bits[CPUS_MAX / 8];
};

bool cpus_have(const struct cpus *cpus, unsigned int cpu);
/* Adds a list such as 0,2-5. Returns false if it is not one. */
bool cpus_parse(struct cpus *cpus, const char *list);
void cpus_print(FILE *file, const struct cpus *cpus);

#endif
