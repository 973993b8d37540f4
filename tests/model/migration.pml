// SPDX-License-Identifier: GPL-2.0-only
// claim: the direct page needs no barriers of its own when its thread changes CPU
/*
 * The old CPU writes it in the switch, before the scheduler releases the thread.
 * This is what lets direct.pml take each writing of the page as one step.
 */
#include "lib/weak.pml"

#define SEQUENCE	0
#define FLAGS		1
#define HAS_LEFT	2	/* the scheduler's !task->on_cpu */

#define ON_OLD_CPU	0
#define DEPARTED	1
#define ON_NEW_CPU	2

// in src/count/site.c leave
//	pmuctl_direct_depart(site);
init {
	byte flags_before, has_left, sequence, flags_after;

	load(flags_before, FLAGS, ON_NEW_CPU, RELAXED);
	store(FLAGS, DEPARTED, RELAXED);
	store(SEQUENCE, 1, RELAXED);
	store(HAS_LEFT, true, RELEASE(release_in_scheduler));

	next_cpu();
	load(has_left, HAS_LEFT, 1, ACQUIRE(acquire_in_scheduler));
	store(FLAGS, ON_NEW_CPU, RELAXED);
	load(sequence, SEQUENCE, 1, RELAXED);
	store(SEQUENCE, sequence + 1, RELAXED);
	load(flags_after, FLAGS, ON_NEW_CPU, RELAXED);
	forbid(has_left &&
	       (flags_before != ON_OLD_CPU || sequence != 1 || flags_after != ON_NEW_CPU))
}
