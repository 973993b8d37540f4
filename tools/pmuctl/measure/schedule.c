// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "measure/schedule.h"
#include "util/duration.h"
#include "util/memory.h"

static bool take_time(struct schedule *schedule, const char **at)
{
	uint64_t time;

	if (!duration_take(at, &time) ||
	    (schedule->nr && time <= schedule->times[schedule->nr - 1]))
		return false;
	schedule->times = grow(schedule->times, schedule->nr, sizeof(*schedule->times));
	schedule->times[schedule->nr++] = time;
	return true;
}

void schedule_parse(struct schedule *schedule, const char *text)
{
	const char *at = text;

	free(schedule->times);
	*schedule = (struct schedule){ .is_manual = !strcmp(text, "-1") };
	if (schedule->is_manual)
		return;
	while (take_time(schedule, &at)) {
		if (!*at)
			return;
		if (*at++ != (schedule->nr % 2 ? '-' : ','))
			break;
	}
	fail("bad value '%s' for -D; give milliseconds, rising ranges such as 10-20,30-40, or -1 to wait for --control",
	     text);
}

bool schedule_begins_on(const struct schedule *schedule)
{
	return !schedule->is_manual && (!schedule->nr || !schedule->times[0]);
}

uint64_t schedule_time(const struct schedule *schedule, size_t index)
{
	return index < schedule->nr ? schedule->times[index] : NEVER;
}
