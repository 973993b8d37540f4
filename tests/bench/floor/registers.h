/* SPDX-License-Identifier: GPL-2.0-only */
/* What an architecture supplies to pmu_floor. All of it acts on the CPU that it runs on. */
#ifndef BENCH_REGISTERS_H
#define BENCH_REGISTERS_H

#include <linux/types.h>

#include "floor.h"

struct pt_regs;

void floor_read_counters(u64 counts[FLOOR_NR_COUNTERS]);
void floor_enable(bool enabled);
int floor_begin_sampling(u64 period);
void floor_end_sampling(void);

/* For its interrupt handler to call. */
void floor_write_sample(struct pt_regs *regs, u64 period);

#endif
