/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What old side-band comes to: the tasks that were alive after it, with their
 * names and mappings. Its size follows them, and not the number of records.
 */
#ifndef PMUCTL_PROFILE_HISTORY_H
#define PMUCTL_PROFILE_HISTORY_H

#include "profile/spaces.h"

/* Zeroed, it is empty. */
struct history {
	void *tasks;		/* a tree, by tid */
	size_t nr_tasks;
	size_t nr_checked;	/* when we last looked for those that are gone */
	struct space kernel;
	struct sources sources;
};

/* Takes any record, in the order of time. */
void history_apply(struct history *history, const struct perf_event_header *record);
/* Gives side-band, with a time of 0, that has the same effect as all that was applied. */
void history_tell(const struct history *history, const struct sink *sink);
void history_free(struct history *history);

#endif
