/* SPDX-License-Identifier: GPL-2.0-only */
/* How a recording ends: what its header says, and what its user is told. */
#ifndef PMUCTL_PROFILE_OUTCOME_H
#define PMUCTL_PROFILE_OUTCOME_H

#include "profile/capture.h"
#include "profile/writer.h"

/* The totals of a stopped capture. Unless sink is NULL, it gets each event's losses. */
struct pmuctl_ledger outcome_total(const struct capture *capture, const struct sink *sink);
/* Keeps what the file's samples need for their names, and closes it. It reports any error. */
void outcome_close(struct writer *writer, struct builds *builds);
/* The notices of what is missing, and then the line of numbers. */
void outcome_print(const struct capture *capture, const struct pmuctl_ledger *total,
		   const char *path);

#endif
