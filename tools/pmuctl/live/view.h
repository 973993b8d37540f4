/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user has chosen to see of the window, and the rows that follow from it. */
#ifndef PMUCTL_LIVE_VIEW_H
#define PMUCTL_LIVE_VIEW_H

#include "analysis/table.h"
#include "live/feed.h"

enum view_mode { VIEW_TABLE, VIEW_TYPING, VIEW_HELP, VIEW_NOTICES };

struct view {
	/* The command line fills these in. */
	struct feed *feed;
	struct keys first_keys;
	bool children;
	size_t max_rows;

	struct keys keys;
	size_t event;
	char filter[128];
	enum view_mode mode;
	int down, across;	/* how far the table is scrolled */
	int text_down;		/* and the help, or the notices */
	size_t nr_notices_seen;

	struct event_profile sum;
	struct table table;
	struct row **rows;	/* those of the table that pass the filter */
	size_t nr_rows;
	uint64_t weight;	/* their own, with any beyond max_rows */
};

/* Call it when the window or a choice has changed. */
void view_update(struct view *view);
void view_next_sort(struct view *view, int step);
void view_free(struct view *view);

#endif
