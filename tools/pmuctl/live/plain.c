// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <time.h>

#include "live/plain.h"
#include "output/shares.h"

void plain_print(FILE *file, struct view *view)
{
	const struct layout layout = { .max_rows = view->max_rows };
	struct tally tally = window_tally(&view->feed->window);
	char clock[sizeof("23:59:59")];
	time_t now = time(NULL);
	struct tm parts;

	strftime(clock, sizeof(clock), "%T", localtime_r(&now, &parts));
	fprintf(file, "# top: %s at %s, the last %.1f s: %" PRIu64 " lost, throttled %" PRIu64 " times\n",
		view->feed->target, clock, (double)tally.duration / 1e9, tally.nr_lost,
		tally.nr_throttles);
	for (view->event = 0; view->event < view->feed->events.nr; view->event++) {
		view_update(view);
		/* The rings know of a loss at once, but say whose it was only later. */
		if (view->feed->events.nr == 1)
			view->sum.nr_lost = tally.nr_lost;
		shares_print(file, &view->table, &layout, !view->event);
	}
	fputc('\n', file);
	fflush(file);
}
