// SPDX-License-Identifier: MIT
/*
 * Records are taken from the rings only as far as they belong to the interval at
 * hand. One that reaches past it makes that interval longer.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <libpmuctl/intervals.h>
#include <libpmuctl/self.h>

#include "internal.h"
#include "value.h"

#define FIRST_SIZE (offsetof(struct pmuctl_interval, end) + sizeof(uint64_t))

struct pmuctl_intervals {
	struct pmuctl_monitor *monitor;
	enum pmuctl_rows rows;
	struct pmuctl_ring **rings;
	uint32_t nr_rings;
	uint32_t *rows_of_cpus;
	size_t nr_values;

	/* Each of these has all the rows. */
	struct pmuctl_value *blank;	/* those of an interval in which nothing ran */
	struct pmuctl_value *sums;	/* of the interval at hand */
	struct pmuctl_value *given;	/* of those before it */
	struct pmuctl_value *totals;	/* at the finish */

	uint64_t horizon;		/* the module's intervals before it are complete */
	uint64_t first, last;		/* of those, the ones at hand */
	uint64_t began;
	uint64_t lateness;		/* summed over the readings that ended the last */
	uint32_t nr_readings;

	bool is_finished;
	bool is_exhausted;
	uint64_t finished_at;
};

static int open_rings(struct pmuctl_intervals *intervals)
{
	for (uint32_t cpu = 0; cpu < intervals->monitor->nr_cpus; cpu++) {
		int err = pmuctl_ring_open(intervals->monitor, cpu,
					   &intervals->rings[intervals->nr_rings]);

		if (err && err != -ENXIO)
			return err;
		intervals->nr_rings += !err;
	}
	return intervals->nr_rings ? 0 : -ENXIO;
}

static int read_rows(const struct pmuctl_intervals *intervals, struct pmuctl_value *values)
{
	return pmuctl_read_values(intervals->monitor, intervals->rows, values,
				  MIN(intervals->nr_values, UINT32_MAX), sizeof(*values));
}

static int make_rows(struct pmuctl_intervals *intervals)
{
	uint32_t nr_events = intervals->monitor->nr_events;
	bool by_cpu = intervals->rows == PMUCTL_ROWS_BY_CPU;
	size_t nr = (size_t)nr_events * (by_cpu ? intervals->monitor->nr_cpus : 1);
	int nr_rows;

	intervals->blank = calloc(4 * nr, sizeof(struct pmuctl_value));
	if (!intervals->blank)
		return -ENOMEM;
	intervals->sums = intervals->blank + nr;
	intervals->given = intervals->sums + nr;
	intervals->totals = intervals->given + nr;
	intervals->nr_values = nr;
	nr_rows = read_rows(intervals, intervals->blank);
	if (nr_rows < 0)
		return nr_rows;

	intervals->nr_values = (size_t)nr_rows * nr_events;
	for (size_t i = 0; i < intervals->nr_values; i++) {
		struct pmuctl_value *value = &intervals->blank[i];

		*value = (struct pmuctl_value){
			.state = value->state == PMUCTL_STATE_UNSUPPORTED ?
				 PMUCTL_STATE_UNSUPPORTED : PMUCTL_STATE_NEVER_SCHEDULED,
			.row = value->row,
		};
		intervals->sums[i] = *value;
		if (by_cpu)
			intervals->rows_of_cpus[value->row] = i / nr_events;
	}
	return 0;
}

int pmuctl_intervals_open(struct pmuctl_monitor *monitor, enum pmuctl_rows rows,
			  struct pmuctl_intervals **intervals)
{
	struct pmuctl_intervals *opened;
	int err = -ENOMEM;

	if (!monitor->interval_ns || (rows != PMUCTL_ROWS_TOTAL && rows != PMUCTL_ROWS_BY_CPU))
		return -EINVAL;
	opened = calloc(1, sizeof(*opened));
	if (!opened)
		return -ENOMEM;
	opened->monitor = monitor;
	opened->rows = rows;
	opened->rings = calloc(monitor->nr_cpus, sizeof(struct pmuctl_ring *));
	opened->rows_of_cpus = calloc(monitor->nr_cpus, sizeof(*opened->rows_of_cpus));
	if (opened->rings && opened->rows_of_cpus)
		err = open_rings(opened);
	if (!err)
		err = make_rows(opened);
	if (err) {
		pmuctl_intervals_close(opened);
		return err;
	}
	*intervals = opened;
	return 0;
}

void pmuctl_intervals_close(struct pmuctl_intervals *intervals)
{
	if (!intervals)
		return;
	while (intervals->nr_rings)
		pmuctl_ring_close(intervals->rings[--intervals->nr_rings]);
	free(intervals->blank);
	free(intervals->rows_of_cpus);
	free(intervals->rings);
	free(intervals);
}

static uint64_t origin_of(const struct pmuctl_intervals *intervals)
{
	return __atomic_load_n(&intervals->rings[0]->page->interval_origin, __ATOMIC_RELAXED);
}

/* Returns the time since the origin by which it went. */
static uint64_t move_horizon(struct pmuctl_intervals *intervals)
{
	uint64_t origin = origin_of(intervals);
	uint64_t now = origin ? pmuctl_growth(pmuctl_clock(), origin) : 0;
	uint64_t horizon = now / intervals->monitor->interval_ns;

	/* Pairs with the module's barrier: we see a CPU begin to count, or it begins later. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	for (uint32_t i = 0; i < intervals->nr_rings; i++) {
		uint64_t open = __atomic_load_n(&intervals->rings[i]->page->open_interval,
						__ATOMIC_ACQUIRE);

		horizon = MIN(horizon, open);
	}
	intervals->horizon = MAX(intervals->horizon, horizon);
	return now;
}

static void take_record(struct pmuctl_intervals *intervals,
			const struct pmuctl_reading_record *record)
{
	const struct pmuctl_monitor *monitor = intervals->monitor;

	for (uint32_t i = 0; i < record->nr_values; i++) {
		const struct pmuctl_value *value = pmuctl_value_at(record + 1, i,
								   record->value_size);
		size_t row = (size_t)intervals->rows_of_cpus[value->row] * monitor->nr_events;

		pmuctl_value_add(&intervals->sums[row + record->first_event + i], value);
	}
	if (record->last_interval > intervals->last) {
		intervals->last = record->last_interval;
		intervals->lateness = 0;
		intervals->nr_readings = 0;
	}
	if (record->last_interval == intervals->last) {
		intervals->lateness += pmuctl_growth(record->time - origin_of(intervals),
						     (intervals->last + 1) * monitor->interval_ns);
		intervals->nr_readings++;
	}
}

static void take_records(struct pmuctl_intervals *intervals, struct pmuctl_ring *ring)
{
	const void *records;
	size_t size = pmuctl_ring_peek(ring, &records), taken = 0;

	while (taken < size) {
		const struct pmuctl_reading_record *record = (const void *)((const char *)records +
									    taken);

		if (record->type == PMUCTL_RECORD_READING) {
			if (record->first_interval > intervals->last)
				break;
			take_record(intervals, record);
		}
		taken += record->size;
	}
	if (taken)
		pmuctl_ring_consume(ring, taken);
}

/* Returns whether the interval at hand is complete. */
static bool gather(struct pmuctl_intervals *intervals)
{
	uint64_t last;

	do {
		last = intervals->last;
		if (last >= intervals->horizon && !intervals->is_finished)
			move_horizon(intervals);
		for (uint32_t i = 0; i < intervals->nr_rings; i++)
			take_records(intervals, intervals->rings[i]);
	} while (intervals->last != last);
	return last < intervals->horizon;
}

/* The CPUs are not read at the same moment, and their mean suits the sum best. */
static uint64_t find_end(const struct pmuctl_intervals *intervals)
{
	return (intervals->last + 1) * intervals->monitor->interval_ns +
	       intervals->lateness / MAX(intervals->nr_readings, 1);
}

/* The last interval has all that the others have not. */
static void take_the_rest(struct pmuctl_intervals *intervals)
{
	for (size_t i = 0; i < intervals->nr_values; i++)
		pmuctl_value_subtract(&intervals->sums[i], &intervals->totals[i],
				      &intervals->given[i]);
	intervals->last = MAX(intervals->first,
			      intervals->finished_at / intervals->monitor->interval_ns);
	intervals->is_exhausted = true;
}

static void give(struct pmuctl_intervals *intervals, struct pmuctl_value *values, uint32_t size)
{
	for (size_t i = 0; i < intervals->nr_values; i++) {
		pmuctl_value_put(values, i, size, &intervals->sums[i]);
		pmuctl_value_add(&intervals->given[i], &intervals->sums[i]);
		intervals->sums[i] = intervals->blank[i];
	}
	intervals->first = ++intervals->last;
	intervals->lateness = 0;
	intervals->nr_readings = 0;
}

int pmuctl_intervals_next(struct pmuctl_intervals *intervals, struct pmuctl_interval *interval,
			  struct pmuctl_value *values, uint32_t nr, uint32_t size)
{
	if (interval->size < FIRST_SIZE || size < LEAST_VALUE_SIZE)
		return -EINVAL;
	if (nr < intervals->nr_values)
		return -ENOSPC;
	if (intervals->is_exhausted)
		return 0;

	if (gather(intervals) &&
	    (!intervals->is_finished || find_end(intervals) < intervals->finished_at)) {
		interval->end = find_end(intervals);
	} else if (intervals->is_finished) {
		take_the_rest(intervals);
		interval->end = MAX(intervals->finished_at, intervals->began);
	} else {
		return 0;
	}
	memset((char *)interval + FIRST_SIZE, 0, interval->size - FIRST_SIZE);
	interval->nr_merged = MIN(intervals->last - intervals->first + 1, UINT32_MAX);
	interval->begin = intervals->began;
	intervals->began = interval->end;
	give(intervals, values, size);
	return (int)(intervals->nr_values / intervals->monitor->nr_events);
}

int pmuctl_intervals_finish(struct pmuctl_intervals *intervals)
{
	int result;

	if (intervals->is_finished)
		return -EALREADY;
	intervals->finished_at = move_horizon(intervals);
	result = read_rows(intervals, intervals->totals);
	intervals->is_finished = result >= 0;
	return MIN(result, 0);
}
