/* SPDX-License-Identifier: GPL-2.0-only */
/* Valid calls that change a monitor. All but the first two need one that is configured. */
#ifndef SOAK_CALLS_H
#define SOAK_CALLS_H

#include "monitor.h"

/* Returns whether it did. The monitor then keeps a copy of the draft. */
bool configure(struct monitor *monitor, struct draft *draft);
void call_too_early(struct monitor *monitor);

void attach_tasks(struct monitor *monitor);
/* Returns whether it did. It may be refused for those reasons. */
bool attach_caller(struct monitor *monitor, uint64_t reasons);
void attach_directly(struct monitor *monitor);
void start(struct monitor *monitor);
void stop(struct monitor *monitor);
void reset(struct monitor *monitor);
void snapshot(struct monitor *monitor);

#endif
