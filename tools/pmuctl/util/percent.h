/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_PERCENT_H
#define PMUCTL_UTIL_PERCENT_H

#include <stdint.h>

static inline double percent_of(uint64_t part, uint64_t total)
{
	return total ? 100.0 * (double)part / (double)total : 0;
}

#endif
