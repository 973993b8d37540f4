/* SPDX-License-Identifier: GPL-2.0-only */
/* The device of the module pmu_floor, for which each open stands for a group. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include <linux/ioctl.h>

#define FLOOR_DEVICE		"/dev/pmu_floor"
#define FLOOR_NR_COUNTERS	4

/* Takes whether to read the counters at the caller's switches, or to have an empty probe. */
#define FLOOR_FOLLOW		_IO(0xB9, 0xf0)
/* Takes the period, in cycles of user mode. */
#define FLOOR_SAMPLE		_IO(0xB9, 0xf1)
/* Takes whether to. */
#define FLOOR_ENABLE		_IO(0xB9, 0xf2)
/* Takes room for the counts. */
#define FLOOR_READ		_IO(0xB9, 0xf3)
#define FLOOR_COUNT_SAMPLES	_IO(0xB9, 0xf4)

#endif
