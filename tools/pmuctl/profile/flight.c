// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "profile/flight.h"
#include "util/clock.h"
#include "util/memory.h"

#define LARGEST_RECORD	UINT16_MAX
/* A task runs on, and can be sampled, for a moment after its EXIT record. */
#define AFTERLIFE_NS	(NS_PER_SECOND / 10)

struct waiting {
	uint64_t time;
	uint64_t position;
	struct perf_event_header *record;
};

static struct perf_event_header *record_at(const struct flight *flight, uint64_t position)
{
	return (struct perf_event_header *)(flight->bytes + position % flight->size);
}

static bool is_sideband(const struct perf_event_header *record)
{
	return record->type == PERF_RECORD_MMAP2 || record->type == PERF_RECORD_COMM ||
	       record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT;
}

static int compare_waiting(const void *a, const void *b)
{
	const struct waiting *left = a, *right = b;

	if (left->time != right->time)
		return left->time > right->time ? 1 : -1;
	return (left->position > right->position) - (left->position < right->position);
}

static void apply_until(struct flight *flight, uint64_t time)
{
	size_t done = 0;

	flight->horizon = time;
	if (!flight->nr_waiting)
		return;
	qsort(flight->waiting, flight->nr_waiting, sizeof(*flight->waiting), compare_waiting);
	for (; done < flight->nr_waiting && flight->waiting[done].time <= time; done++) {
		history_apply(&flight->history, flight->waiting[done].record);
		free(flight->waiting[done].record);
	}
	flight->nr_waiting -= done;
	memmove(flight->waiting, flight->waiting + done,
		flight->nr_waiting * sizeof(*flight->waiting));
}

/* Whatever came before a record of one pass is in the next pass at the latest. */
static void drop_end_of_pass(struct flight *flight)
{
	if (flight->newest_of_pass > flight->horizon + 2 * AFTERLIFE_NS)
		apply_until(flight, flight->newest_of_pass - AFTERLIFE_NS);
	flight->newest_of_pass = flight->newest_dropped;
}

static void drop_record(struct flight *flight, const struct perf_event_header *record)
{
	uint64_t time = sink_time_of(record);

	if (time > flight->newest_dropped)
		flight->newest_dropped = time;
	if (!is_sideband(record))
		return;
	flight->waiting = grow(flight->waiting, flight->nr_waiting, sizeof(*flight->waiting));
	flight->waiting[flight->nr_waiting++] = (struct waiting){
		time, flight->tail, memcpy(allocate(1, record->size), record, record->size)
	};
}

static void add_record(struct flight *flight, const struct perf_event_header *record)
{
	while (flight->head + record->size - flight->tail > flight->size) {
		const struct perf_event_header *oldest = record_at(flight, flight->tail);

		if (oldest->type == RECORD_FINISHED_ROUND)
			drop_end_of_pass(flight);
		else
			drop_record(flight, oldest);
		flight->tail += oldest->size;
	}
	memcpy(record_at(flight, flight->head), record, record->size);
	flight->head += record->size;
}

static void add_records(void *flight, const void *records, size_t size)
{
	for_each_record(record, records, size)
		add_record(flight, record);
}

static void add_to_history(void *history, const void *records, size_t size)
{
	for_each_record(record, records, size)
		history_apply(history, record);
}

void flight_init(struct flight *flight, size_t size)
{
	*flight = (struct flight){
		.sink = { add_records, flight },
		.bytes = allocate(1, size + LARGEST_RECORD),
		.size = size,
		.history_sink = { add_to_history, &flight->history },
	};
}

void flight_end_pass(struct flight *flight)
{
	struct perf_event_header end = { RECORD_FINISHED_ROUND, 0, sizeof(end) };

	add_record(flight, &end);
}

/* Some CPUs have older samples than others, which would give them too large a share. */
static bool is_worth_telling(const struct flight *flight, const struct perf_event_header *record)
{
	if (record->type == RECORD_FINISHED_ROUND || sink_lost_sideband(record))
		return false;
	return is_sideband(record) || sink_time_of(record) > flight->newest_dropped;
}

uint64_t flight_tell(const struct flight *flight, const struct sink *sink)
{
	const char *run = flight->bytes;
	uint64_t nr_samples = 0;
	size_t size = 0;

	history_tell(&flight->history, sink);
	for (size_t i = 0; i < flight->nr_waiting; i++)
		sink->add(sink->context, flight->waiting[i].record,
			  flight->waiting[i].record->size);

	for (uint64_t at = flight->tail; at < flight->head; at += record_at(flight, at)->size) {
		const struct perf_event_header *record = record_at(flight, at);

		if (!is_worth_telling(flight, record))
			continue;
		if ((const char *)record != run + size) {
			sink->add(sink->context, run, size);
			run = (const char *)record;
			size = 0;
		}
		size += record->size;
		nr_samples += record->type == PERF_RECORD_SAMPLE;
	}
	sink->add(sink->context, run, size);
	return nr_samples;
}

void flight_free(struct flight *flight)
{
	while (flight->nr_waiting)
		free(flight->waiting[--flight->nr_waiting].record);
	free(flight->waiting);
	free(flight->bytes);
	history_free(&flight->history);
}
