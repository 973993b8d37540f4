/* SPDX-License-Identifier: GPL-2.0-only */
/* Arithmetic on registers that wrap. mask has a bit set for each of theirs. */
#ifndef PMUCTL_WRAP_H
#define PMUCTL_WRAP_H

#include <linux/minmax.h>
#include <linux/types.h>

static inline u64 pmuctl_wrap_delta(u64 before, u64 after, u64 mask)
{
	return (after - before) & mask;
}

/*
 * The value that overflows after distance events, or after half the range if
 * that is sooner. The other half is how late the interrupt can be without a
 * whole wrap going unseen.
 */
static inline u64 pmuctl_wrap_preload(u64 distance, u64 mask)
{
	return -min(distance, mask >> 1) & mask;
}

#endif
