/* SPDX-License-Identifier: GPL-2.0-only */
/* A lineup says which bids are to run, and where. To make one calls no driver. */
#ifndef PMUCTL_LINEUP_H
#define PMUCTL_LINEUP_H

#include "schedule/assign.h"
#include "schedule/rank.h"

struct pmuctl_lineup {
	u64 free;
	u64 hopeless;			/* a lone event found no room on these */
	u32 nr_bids;
	u32 nr_seats;
	struct pmuctl_bid *bids[PMUCTL_MAX_COUNTERS];
	struct pmuctl_seat seats[PMUCTL_MAX_COUNTERS];
};

/*
 * Fills in the bank's lineup and marks its bids as chosen. Ranks before from keep
 * the bids that they have. Evicts the pinned bids that do not fit, and notes
 * in which ranks a flexible one waits.
 */
void pmuctl_lineup_choose(struct pmuctl_bank *bank, enum pmuctl_rank from);
/*
 * Drops from the lineup the bids that can run on as they are. Those that remain
 * have their seats in it, in their order.
 */
void pmuctl_lineup_place(struct pmuctl_bank *bank);

#endif
