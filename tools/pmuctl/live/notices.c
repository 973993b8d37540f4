// SPDX-License-Identifier: GPL-2.0-only
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "live/notices.h"
#include "util/memory.h"

#define MAX_KEPT 1000

static struct words kept;
static size_t nr_dropped;
static bool is_held;

static void take(const char *line);

static void print(const char *line)
{
	notice_divert(NULL);
	notice("%s", line);
	notice_divert(take);
}

static void take(const char *line)
{
	if (words_have(&kept, line))
		return;
	if (!is_held)
		print(line);
	if (kept.nr == MAX_KEPT) {
		free(kept.words[0]);
		memmove(kept.words, kept.words + 1, --kept.nr * sizeof(*kept.words));
		nr_dropped++;
	}
	/* If this runs out of memory, the failure must not come back here. */
	notice_divert(NULL);
	words_add(&kept, line);
	notice_divert(take);
}

void notices_hold(void)
{
	is_held = true;
	notice_divert(take);
	atexit(notices_release);
}

void notices_release(void)
{
	if (!is_held)
		return;
	is_held = false;
	for (size_t i = 0; i < kept.nr; i++)
		print(kept.words[i]);
	if (nr_dropped)
		notice("%zu notices came before those; use --stdio to see them all", nr_dropped);
}

const struct words *notices_kept(void)
{
	return &kept;
}

size_t notices_count(void)
{
	return nr_dropped + kept.nr;
}
