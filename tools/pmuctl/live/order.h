/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the records of several rings, which are still being written, in the order of time. */
#ifndef PMUCTL_LIVE_ORDER_H
#define PMUCTL_LIVE_ORDER_H

#include "analysis/profile.h"

struct backlog {
	char *bytes;
	size_t size, capacity;
};

/* Zeroed, it is empty. */
struct order {
	struct backlog backlog;
	uint64_t latest;	/* of the records so far */
};

/* For a sink, whose context is the order. */
void order_add(void *order, const void *records, size_t size);
/*
 * Call it after each round of all rings. A ring may get a record just after its
 * turn that another's already depend on, so those that are newer than all of the
 * round before wait for the next.
 */
void order_pass_on(struct order *order, struct profile *profile);
void order_drop(struct order *order);

#endif
