/* SPDX-License-Identifier: GPL-2.0-only */
/* A stream of random numbers for each thread. */
#ifndef SOAK_RANDOM_H
#define SOAK_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define ANY_OF(array) ((array)[below(ARRAY_SIZE(array))])

void random_begin(uint64_t seed, uint64_t stream);
uint64_t random_word(void);
/* Zero, a power of two or a neighbour of one, or a small number of either sign. */
uint64_t random_edge(void);

static inline uint32_t below(uint64_t bound)
{
	return random_word() % bound;
}

static inline bool one_in(uint32_t odds)
{
	return !below(odds);
}

static inline uint32_t sometimes(uint32_t odds, uint32_t flag)
{
	return one_in(odds) ? flag : 0;
}

#endif
