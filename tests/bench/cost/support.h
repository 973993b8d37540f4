/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef COST_SUPPORT_H
#define COST_SUPPORT_H

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/types.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define TURN 64		/* instructions */

/* For the result of a system call. */
static inline long check(long result, const char *what)
{
	if (result < 0)
		err(EXIT_FAILURE, "%s", what);
	return result;
}

static inline void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (!memory)
		err(EXIT_FAILURE, "malloc");
	return memory;
}

/* Zeroed, and shared with the children to come. */
void *allocate_shared(size_t size);
void spin(uint64_t turns);
void sleep_ms(unsigned int milliseconds);
void write_file(const char *path, const char *text);
/* The program ends unless the child's status is 0. */
void reap(pid_t child);
void move_to(int cpu);
/* The caller, and its children to come, keep one CPU until they yield. */
void take_a_cpu(void);

#endif
