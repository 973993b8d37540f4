// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU's records are in order, but they come in batches. So the data is a
 * series of sorted runs, which are merged where they lie: nothing is kept for
 * each record, and the order does not rest on the writer's marks of rounds.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/replay.h"
#include "util/memory.h"
#include "util/progress.h"

#define PROGRESS_STEP	(256UL << 10)
#define RELEASE_STEP	(4UL << 20)

struct run {
	uint64_t time;		/* of its first record */
	const char *start, *end;
};

/* A run that has begun. */
struct lane {
	uint64_t time;
	struct cursor rest;
	struct record next;
};

/* The lane with the oldest record is at the top. */
struct heap {
	struct lane **lanes;
	size_t nr;
};

/* Without times on side-band, the order of the file is the only one that holds. */
static uint64_t time_of(const struct replay *replay, const struct record *record)
{
	return replay->events->events[0].attr.sample_id_all ? record->time : 0;
}

static void release_pages(const struct replay *replay)
{
	size_t excess = (uintptr_t)replay->data.at % sysconf(_SC_PAGESIZE);

	madvise((void *)(replay->data.at - excess), replay->data.left + excess, MADV_DONTNEED);
}

static bool crosses(size_t done, size_t more, size_t step)
{
	return done / step != (done + more) / step;
}

static bool is_before(uint64_t time, const char *at, uint64_t other_time, const char *other_at)
{
	return time != other_time ? time < other_time : at < other_at;
}

static int compare_runs(const void *a, const void *b)
{
	const struct run *left = a, *right = b;

	return is_before(right->time, right->start, left->time, left->start) -
	       is_before(left->time, left->start, right->time, right->start);
}

void replay_survey(struct replay *replay, record_handler *look, void *context)
{
	struct cursor rest = replay->data;
	struct record record;
	uint64_t latest = 0;

	while (rest.left && records_take(replay->events, &rest, &record)) {
		const char *start = replay->data.at + replay->readable;
		uint64_t time = time_of(replay, &record);

		if (replay->is_mapped && crosses(replay->readable, rest.at - start, RELEASE_STEP))
			release_pages(replay);
		replay->readable += rest.at - start;
		if (look)
			look(&record, context);
		if (record.header.type >= RECORD_FIRST_OF_TOOLS)
			continue;

		if (!replay->nr_runs || time < latest) {
			replay->runs = grow(replay->runs, replay->nr_runs, sizeof(*replay->runs));
			replay->runs[replay->nr_runs++] = (struct run){ time, start };
		}
		replay->runs[replay->nr_runs - 1].end = rest.at;
		latest = time;
	}
	if (replay->nr_runs)
		qsort(replay->runs, replay->nr_runs, sizeof(*replay->runs), compare_runs);
}

static bool advance(const struct replay *replay, struct lane *lane)
{
	do {
		if (!lane->rest.left || !records_take(replay->events, &lane->rest, &lane->next))
			return false;
	} while (lane->next.header.type >= RECORD_FIRST_OF_TOOLS);
	lane->time = time_of(replay, &lane->next);
	return true;
}

static bool leads(const struct lane *lane, const struct lane *other)
{
	return is_before(lane->time, lane->next.body.at, other->time, other->next.body.at);
}

static void push(struct heap *heap, struct lane *lane)
{
	size_t at = heap->nr++;

	for (; at && leads(lane, heap->lanes[(at - 1) / 2]); at = (at - 1) / 2)
		heap->lanes[at] = heap->lanes[(at - 1) / 2];
	heap->lanes[at] = lane;
}

static void replace_top(struct heap *heap, struct lane *lane)
{
	size_t at = 0, child;

	for (; (child = 2 * at + 1) < heap->nr; at = child) {
		child += child + 1 < heap->nr && leads(heap->lanes[child + 1], heap->lanes[child]);
		if (!leads(heap->lanes[child], lane))
			break;
		heap->lanes[at] = heap->lanes[child];
	}
	heap->lanes[at] = lane;
}

static void begin_run(const struct replay *replay, struct heap *heap, const struct run *run)
{
	struct lane *lane = allocate(1, sizeof(*lane));

	lane->rest = (struct cursor){ run->start, run->end - run->start };
	if (advance(replay, lane))
		push(heap, lane);
	else
		free(lane);
}

static bool is_due(const struct run *run, const struct heap *heap)
{
	return !heap->nr || is_before(run->time, run->start, heap->lanes[0]->time,
				      heap->lanes[0]->next.body.at);
}

void replay_run(const struct replay *replay, record_handler *handle, void *context)
{
	struct heap heap = { allocate(replay->nr_runs, sizeof(struct lane *)) };
	size_t nr_begun = 0, done = 0;

	while (heap.nr || nr_begun < replay->nr_runs) {
		struct lane *top;
		size_t size;

		if (nr_begun < replay->nr_runs && is_due(&replay->runs[nr_begun], &heap)) {
			begin_run(replay, &heap, &replay->runs[nr_begun++]);
			continue;
		}
		top = heap.lanes[0];
		handle(&top->next, context);

		size = top->next.header.size;
		if (replay->is_mapped && crosses(done, size, RELEASE_STEP))
			release_pages(replay);
		if (crosses(done, size, PROGRESS_STEP))
			progress_update(done, replay->readable);
		done += size;

		if (advance(replay, top)) {
			replace_top(&heap, top);
		} else {
			replace_top(&heap, heap.lanes[--heap.nr]);
			free(top);
		}
	}
	free(heap.lanes);
}

void replay_free(struct replay *replay)
{
	free(replay->runs);
}

void replay_bytes(const struct recorded_events *events, const void *bytes, size_t size,
		  record_handler *handle, void *context)
{
	struct replay replay = { events, { bytes, size } };

	replay_survey(&replay, NULL, NULL);
	replay_run(&replay, handle, context);
	replay_free(&replay);
}
