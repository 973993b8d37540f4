// SPDX-License-Identifier: GPL-2.0-only
// claim: no reader sleeps on a ring that has reached its watermark
#define WATERMARK 2
#include "lib/poll.pml"

init {
	bool sleeps_for_good;
	byte scratch;

	/* The first cannot reach the watermark, so it goes before the race. */
	head = 1;
	memory[HEAD] = head;
	memory[OWN_HEAD] = head;

	end_record(scratch);
	end_record(scratch);
	next_cpu();
	poll_twice(sleeps_for_good, scratch);
	forbid(sleeps_for_good && head - tail >= WATERMARK)
}
