/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOAK_RECORDS_H
#define SOAK_RECORDS_H

#include "monitor.h"

/* Checks and consumes a ring's records, and adds its samples to monitor->seen. */
void drain_ring(struct monitor *monitor, uint32_t cpu, struct pmuctl_ring_page *page);

#endif
