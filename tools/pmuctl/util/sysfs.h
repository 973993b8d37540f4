/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_SYSFS_H
#define PMUCTL_UTIL_SYSFS_H

#include <stdint.h>

#include "util/message.h"

#define SYSFS_CPUS	"/sys/devices/system/cpu"
#define SYSFS_PMUS	"/sys/bus/event_source/devices"

/* The number in the file at that path, decimal or with 0x; fallback if it cannot be read. */
PRINTF_LIKE(2) int64_t sysfs_read_number(int64_t fallback, const char *format, ...);

#endif
