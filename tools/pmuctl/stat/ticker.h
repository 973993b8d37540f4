/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows one run interval by interval, for -I. */
#ifndef PMUCTL_STAT_TICKER_H
#define PMUCTL_STAT_TICKER_H

#include "measure/configure.h"
#include "stat/results.h"
#include "stat/tally.h"

/* Asks for the module's timer and for rings, if the rows can come from there. */
void ticker_configure(struct configuration *how, const struct stat_options *options,
		      const struct session *session);
/*
 * Runs a session that is attached until it stops, and adds its counts to the total.
 * Returns the time in which it measured.
 */
uint64_t ticker_run(struct session *session, struct results *results, struct tally *total);

#endif
