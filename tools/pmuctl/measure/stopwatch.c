// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "measure/stopwatch.h"
#include "util/memory.h"

struct press {
	uint64_t time;
	uint64_t reading;
};

void stopwatch_press(struct stopwatch *stopwatch, uint64_t time)
{
	struct press press = { time, stopwatch_read(stopwatch, time) };

	stopwatch->presses = grow(stopwatch->presses, stopwatch->nr, sizeof(press));
	stopwatch->presses[stopwatch->nr++] = press;
}

bool stopwatch_runs(const struct stopwatch *stopwatch)
{
	return stopwatch->nr % 2;
}

uint64_t stopwatch_origin(const struct stopwatch *stopwatch)
{
	return stopwatch->nr ? stopwatch->presses[0].time : 0;
}

/* The times that are asked for are recent ones. */
uint64_t stopwatch_read(const struct stopwatch *stopwatch, uint64_t time)
{
	for (size_t nr = stopwatch->nr; nr; nr--) {
		const struct press *last = &stopwatch->presses[nr - 1];

		if (last->time <= time)
			return last->reading + (nr % 2 ? time - last->time : 0);
	}
	return 0;
}

void stopwatch_reset(struct stopwatch *stopwatch)
{
	free(stopwatch->presses);
	*stopwatch = (struct stopwatch){};
}
