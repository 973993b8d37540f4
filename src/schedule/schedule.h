/* SPDX-License-Identifier: GPL-2.0-only */
/* Shares a bank among bids. Both functions need the right to touch it. */
#ifndef PMUCTL_SCHEDULE_H
#define PMUCTL_SCHEDULE_H

#include "schedule/bank.h"

/* Something is about to change for this rank, and so perhaps for those after it. */
void pmuctl_schedule_request(struct pmuctl_bank *bank, enum pmuctl_rank rank);
/* Sends the bids whose turn is over to the back of their line. */
void pmuctl_schedule_rotate(struct pmuctl_bank *bank);

#endif
