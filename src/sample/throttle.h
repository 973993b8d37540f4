/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_THROTTLE_H
#define PMUCTL_THROTTLE_H

#include <linux/types.h>

struct pmuctl_sampler;

/*
 * Pays for a sample that began at that local_clock(), and that came so many of
 * its weight's events late. Returns false if the CPU is overdrawn.
 */
bool pmuctl_throttle_charge(u64 began, u64 late, u64 weight);
bool pmuctl_throttle_is_overdrawn(u64 now);
bool pmuctl_throttle_in_debt(void);
/* Keeps the sampler until this CPU can afford samples again. */
void pmuctl_throttle_add(struct pmuctl_sampler *sampler);

int pmuctl_throttle_init(void);
void pmuctl_throttle_exit(void);

#endif
