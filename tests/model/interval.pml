// SPDX-License-Identifier: GPL-2.0-only
// claim: an interval below the reader's horizon gets no more records
/*
 * The clock is a place that counts intervals, so this assumes that barriers order
 * a reading of the clock as they do a load.
 */
#include "lib/ring.pml"

#define CLOCK		RING_END
#define OPEN		(RING_END + 1)
#define LAST_TIME	2
#define NONE_OPEN	(LAST_TIME + 1)

byte first_interval;		/* of the CPU's one site, or NONE_OPEN unless it is enlisted */
byte intervals[3];		/* the first_interval of each record, written or to come */

// in src/count/interval.c announce_open_interval
//	smp_store_release(&ticker->ring->shared->open_interval,
//	oldest ? oldest->first_interval : U64_MAX);
inline announce()
{
	store(OPEN, first_interval, RELEASE(release_of_open_interval))
}

// in src/count/interval.c pmuctl_interval_enlist
//	is_first = list_empty(&ticker->sites);
//	if (is_first) {
//	smp_store_mb(ticker->ring->shared->open_interval, 0);
//	site->first_interval = interval_at(site->monitor, ktime_get_ns());
//	announce_open_interval(ticker);
inline enlist()
{
	store(OPEN, 0, RELAXED);
	fence(MB(barrier_in_enlist));
	load(first_interval, CLOCK, LAST_TIME, RELAXED);
	announce()
}

// in src/count/interval.c report
//	pmuctl_ring_commit(ticker->ring, put_records(at, site, time, last_interval) - at);
// in src/count/interval.c take_readings
//	} while (site && site->first_interval < end && serve(ticker, site, time, end));
//	announce_open_interval(ticker);
inline tick(now)
{
	load(now, CLOCK, LAST_TIME, RELAXED);
	if
	:: first_interval < now ->
		intervals[head] = first_interval;
		commit();
		if
		:: first_interval = now	/* it is still active */
		:: first_interval = NONE_OPEN
		fi
	:: true				/* too early, or the ring is full */
	fi;
	announce()
}

// in tools/lib/intervals.c move_horizon
//	uint64_t now = origin ? pmuctl_growth(pmuctl_clock(), origin) : 0;
//	__atomic_thread_fence(__ATOMIC_SEQ_CST);
//	uint64_t open = __atomic_load_n(&intervals->rings[i]->page->open_interval,
//	__ATOMIC_ACQUIRE);
//	horizon = MIN(horizon, open);
// spare: barrier_after_clock weakened, if the clock is read as by a load
inline move_horizon(horizon, open)
{
	load(horizon, CLOCK, LAST_TIME, RELAXED);
	fence(MB(barrier_after_clock));
	load(open, OPEN, NONE_OPEN, ACQUIRE(acquire_of_open_interval));
	horizon = (open < horizon -> open : horizon)
}

// in tools/lib/intervals.c gather
//	move_horizon(intervals);
//	take_records(intervals, intervals->rings[i]);
init {
	byte scratch, horizon, end;

	memory[OPEN] = NONE_OPEN;
	store(CLOCK, 1, RELAXED);
	store(CLOCK, LAST_TIME, RELAXED);

	next_cpu();
	enlist();
	tick(scratch);
	if
	:: first_interval != NONE_OPEN -> tick(scratch)
	:: else -> enlist()
	fi;
	intervals[head] = first_interval;

	next_cpu();
	move_horizon(horizon, scratch);
	peek(end);
	forbid(intervals[end] < horizon)
}
