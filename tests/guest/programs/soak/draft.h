/* SPDX-License-Identifier: GPL-2.0-only */
/* Random configurations that the caller has the right to, and that are valid. */
#ifndef SOAK_DRAFT_H
#define SOAK_DRAFT_H

#include "monitor.h"

/*
 * Asks the monitor what the machine has. The draft holds descriptors until draft_end().
 * A storm has the shortest periods, turns and intervals, which leave an emulated CPU no time.
 */
void draft_begin(struct draft *draft, struct monitor *monitor, bool is_storm);
void draft_end(const struct draft *draft);
/* Whether a thread could read its events directly. */
bool draft_suits_direct(const struct draft *draft);

/* A set that is not empty. */
uint16_t any_cpus(void);

#endif
