/* SPDX-License-Identifier: MIT */
/* Sets of CPUs in the ABI's layout. A size is in bytes. */
#ifndef LIBPMUCTL_CPUSET_H
#define LIBPMUCTL_CPUSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool cpuset_has(const uint8_t *set, size_t size, size_t cpu)
{
	return cpu / 8 < size && set[cpu / 8] >> cpu % 8 & 1;
}

static inline void cpuset_add(uint8_t *set, size_t cpu)
{
	set[cpu / 8] |= 1 << cpu % 8;
}

/* Adds the list, such as 0,2-5, that follows the label in a file of the kernel's, if any. */
void pmuctl_cpuset_add_listed(uint8_t *set, size_t size, const char *path, const char *label);

#endif
