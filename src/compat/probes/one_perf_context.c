// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>

static_assert(sizeof(current->perf_event_ctxp) == sizeof(void *));
