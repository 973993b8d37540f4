/* SPDX-License-Identifier: GPL-2.0-only */
/* Valid reads of a monitor that is configured. */
#ifndef SOAK_READS_H
#define SOAK_READS_H

#include "monitor.h"

/* The last bytes before a page that cannot be touched. Each thread has one such place. */
void *at_the_edge(size_t size);
/* A request for that many elements, which end there. */
struct pmuctl_read read_request(enum pmuctl_rows rows, uint32_t nr, uint32_t size);

/* These return the reply, which lasts until the thread's next read, or NULL. */
const struct pmuctl_value *fetch_totals(struct monitor *monitor, uint32_t flags);
const struct pmuctl_ledger *fetch_ledgers(struct monitor *monitor);

void read_totals(struct monitor *monitor);
void read_by_cpu(struct monitor *monitor);
void read_by_task(struct monitor *monitor);
void read_ledgers(struct monitor *monitor);

#endif
