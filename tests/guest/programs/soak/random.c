// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "random.h"

static __thread unsigned short state[3];

uint64_t random_word(void)
{
	uint64_t high = (uint32_t)jrand48(state);

	return high << 32 | (uint32_t)jrand48(state);
}

/* In turns, so that neighbouring seeds and streams have nothing in common. */
void random_begin(uint64_t seed, uint64_t stream)
{
	const uint64_t inputs[] = { seed, seed >> 48, stream, 0 };
	uint64_t mixed = 0;

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		for (size_t part = 0; part < ARRAY_SIZE(state); part++)
			state[part] = (mixed ^ inputs[i]) >> 16 * part;
		mixed = random_word();
	}
}

uint64_t random_edge(void)
{
	switch (below(4)) {
	case 0:
		return 0;
	case 1:
		return (uint64_t)below(80) - 8;
	default:
		return (1ULL << below(one_in(2) ? 33 : 64)) + below(3) - 1;
	}
}
