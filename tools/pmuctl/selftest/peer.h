/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_SELFTEST_PEER_H
#define PMUCTL_SELFTEST_PEER_H

#include <stdint.h>

/* What the kernel's own driver counts for the loop, in user mode; or a negative errno. */
int64_t peer_count_loop(const char *pmu_name, int cpu, uint64_t generic_event, uint64_t turns);

#endif
