// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU's records are in order, but they come in batches. At the end of a
 * round, all that is as old as the newest of the round before has been seen.
 */
#include <stdlib.h>

#include "analysis/replay.h"
#include "util/memory.h"

struct queue {
	struct record *records;
	size_t nr;
	uint64_t newest;
	uint64_t newest_before;
};

/* Fields that have a place in a record only if the event asked for them. */
static uint64_t take_field(struct cursor *cursor, uint64_t fields, uint64_t field,
			   uint64_t otherwise)
{
	return fields & field ? cursor_u64(cursor) : otherwise;
}

static void take_origin(struct cursor *cursor, uint64_t fields, struct record *record)
{
	if (fields & PERF_SAMPLE_TID) {
		record->pid = cursor_u32(cursor);
		record->tid = cursor_u32(cursor);
	}
	record->time = take_field(cursor, fields, PERF_SAMPLE_TIME, 0);
}

static bool decode_sample(const struct perf_event_attr *attr, struct record *record)
{
	struct cursor cursor = record->body;
	uint64_t fields = attr->sample_type;

	record->id = take_field(&cursor, fields, PERF_SAMPLE_IDENTIFIER, 0);
	record->ip = take_field(&cursor, fields, PERF_SAMPLE_IP, 0);
	take_origin(&cursor, fields, record);
	take_field(&cursor, fields, PERF_SAMPLE_ADDR, 0);
	record->id = take_field(&cursor, fields, PERF_SAMPLE_ID, record->id);
	take_field(&cursor, fields, PERF_SAMPLE_STREAM_ID, 0);
	take_field(&cursor, fields, PERF_SAMPLE_CPU, 0);
	record->weight = take_field(&cursor, fields, PERF_SAMPLE_PERIOD,
				    attr->freq ? 1 : attr->sample_period);
	return !cursor.overrun;
}

static bool decode_trailer(const struct perf_event_attr *attr, struct record *record)
{
	const uint64_t possible = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				  PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	uint64_t fields = attr->sample_id_all ? attr->sample_type & possible : 0;
	struct cursor cursor = record->body;

	cursor_split(&cursor, cursor.left - sizeof(uint64_t) * __builtin_popcountll(fields));
	take_origin(&cursor, fields, record);
	record->id = take_field(&cursor, fields, PERF_SAMPLE_ID, 0);
	take_field(&cursor, fields, PERF_SAMPLE_STREAM_ID, 0);
	take_field(&cursor, fields, PERF_SAMPLE_CPU, 0);
	record->id = take_field(&cursor, fields, PERF_SAMPLE_IDENTIFIER, record->id);
	return !cursor.overrun;
}

static bool decode_as(const struct recorded_event *event, struct record *record)
{
	return record->header.type == PERF_RECORD_SAMPLE ? decode_sample(&event->attr, record) :
							   decode_trailer(&event->attr, record);
}

/* All events have the id in the same place, so any of them can find it. */
static bool decode(const struct recording *recording, struct record *record)
{
	bool decoded = decode_as(&recording->events[0], record);

	if (recording->nr_events == 1)
		return decoded;
	if (!recording_find_event(recording, record->id, &record->event))
		return false;
	return record->event ? decode_as(&recording->events[record->event], record) : decoded;
}

static int compare_times(const void *a, const void *b)
{
	const struct record *left = a, *right = b;

	if (left->time != right->time)
		return left->time < right->time ? -1 : 1;
	return (left->body.at > right->body.at) - (left->body.at < right->body.at);
}

static void flush(struct queue *queue, uint64_t until, record_handler *handle, void *context)
{
	size_t done = 0;

	if (!queue->nr)
		return;
	qsort(queue->records, queue->nr, sizeof(*queue->records), compare_times);
	while (done < queue->nr && queue->records[done].time <= until)
		handle(&queue->records[done++], context);
	queue->nr -= done;
	memmove(queue->records, queue->records + done, queue->nr * sizeof(*queue->records));
}

static void enqueue(struct queue *queue, const struct record *record)
{
	queue->records = grow(queue->records, queue->nr, sizeof(*queue->records));
	queue->records[queue->nr++] = *record;
	if (record->time > queue->newest)
		queue->newest = record->time;
}

static bool take_record(const struct recording *recording, struct cursor *data,
			struct record *record)
{
	*record = (struct record){};
	cursor_copy(data, &record->header, sizeof(record->header));
	if (record->header.size < sizeof(record->header))
		return false;
	record->body = cursor_split(data, record->header.size - sizeof(record->header));
	if (data->overrun)
		return false;

	if (record->header.type == RECORD_COMPRESSED || record->header.type == RECORD_AUXTRACE)
		fail("%s is compressed or holds a hardware trace; read it with perf report",
		     recording->path);
	return record->header.type >= RECORD_FIRST_OF_TOOLS || decode(recording, record);
}

bool replay(const struct recording *recording, record_handler *handle, void *context)
{
	struct cursor data = recording->data;
	struct queue queue = {};
	struct record record;
	bool whole = true;

	while (data.left && (whole = take_record(recording, &data, &record))) {
		if (record.header.type < RECORD_FIRST_OF_TOOLS) {
			enqueue(&queue, &record);
		} else if (record.header.type == RECORD_FINISHED_ROUND) {
			flush(&queue, queue.newest_before, handle, context);
			queue.newest_before = queue.newest;
		}
	}
	flush(&queue, UINT64_MAX, handle, context);
	free(queue.records);
	return whole;
}
