// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/records.h"
#include "util/memory.h"

#define WORD	sizeof(uint64_t)

/* Newer than the oldest headers that we build with. */
#define FORMAT_LOST		(1U << 4)
#define BRANCH_HW_INDEX		(1U << 17)
#define BRANCH_COUNTERS		(1U << 19)

#define FIELDS_BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define FIELDS_AFTER_ID	 (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define TRAILER_FIELDS	 (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | \
			  FIELDS_AFTER_ID | PERF_SAMPLE_IDENTIFIER)

struct event_id {
	uint64_t id;
	size_t event;
};

void records_add_event(struct recorded_events *list, const struct perf_event_attr *attr,
		       const char *name)
{
	list->ids.key_size = sizeof(uint64_t);
	list->ids.item_size = sizeof(struct event_id);
	list->events = grow(list->events, list->nr, sizeof(*list->events));
	list->events[list->nr++] = (struct recorded_event){ *attr, copy_string(name) };
}

void records_add_id(struct recorded_events *list, uint64_t id)
{
	struct event_id *found = index_get(&list->ids, &id);

	found->event = list->nr - 1;
}

void records_rename_event(struct recorded_events *list, uint64_t id, const char *name)
{
	const struct event_id *found = index_find(&list->ids, &id);

	if (!found)
		return;
	free(list->events[found->event].name);
	list->events[found->event].name = copy_string(name);
}

void records_free_events(struct recorded_events *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->events[i].name);
	free(list->events);
	index_free(&list->ids);
	*list = (struct recorded_events){};
}

static size_t count_bits(uint64_t bits)
{
	return __builtin_popcountll(bits);
}

/* The words before a sample's id, or after a trailer's. */
static size_t id_distance(uint64_t fields, bool in_sample)
{
	if (fields & PERF_SAMPLE_IDENTIFIER)
		return 0;
	return count_bits(fields & (in_sample ? FIELDS_BEFORE_ID : FIELDS_AFTER_ID));
}

bool records_name_their_events(const struct recorded_events *list)
{
	const struct perf_event_attr *first = &list->events[0].attr;

	for (size_t i = 0; list->nr > 1 && i < list->nr; i++) {
		const struct perf_event_attr *attr = &list->events[i].attr;
		uint64_t fields = attr->sample_type;

		if (!(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
		    attr->sample_id_all != first->sample_id_all ||
		    id_distance(fields, true) != id_distance(first->sample_type, true) ||
		    id_distance(fields, false) != id_distance(first->sample_type, false))
			return false;
	}
	return true;
}

/* All events have the id in the same place, so any of them can find it. */
static bool find_event(const struct recorded_events *list, struct record *record)
{
	const struct perf_event_attr *attr = &list->events[0].attr;
	bool is_sample = record->header.type == PERF_RECORD_SAMPLE;
	size_t distance = WORD * id_distance(attr->sample_type, is_sample);
	struct cursor cursor = record->body;
	const struct event_id *found;
	uint64_t id;

	if (!is_sample && !attr->sample_id_all)
		return true;
	cursor_split(&cursor, is_sample ? distance : cursor.left - distance - WORD);
	id = cursor_u64(&cursor);
	found = index_find(&list->ids, &id);
	/* Side-band that belongs to no event has the first one's layout. */
	record->event = found ? found->event : 0;
	return found || !is_sample;
}

/* Fields that have a place in a record only if the event asked for them. */
static uint64_t take_field(struct cursor *cursor, uint64_t fields, uint64_t field,
			   uint64_t otherwise)
{
	return fields & field ? cursor_u64(cursor) : otherwise;
}

/* Samples and trailers have these in the same order. */
static void take_origin(struct cursor *cursor, uint64_t fields, struct record *record)
{
	if (fields & PERF_SAMPLE_TID) {
		record->pid = cursor_u32(cursor);
		record->tid = cursor_u32(cursor);
	}
	record->time = take_field(cursor, fields, PERF_SAMPLE_TIME, 0);
	take_field(cursor, fields, PERF_SAMPLE_ADDR, 0);
	record->id = take_field(cursor, fields, PERF_SAMPLE_ID, record->id);
	take_field(cursor, fields, PERF_SAMPLE_STREAM_ID, 0);
	record->cpu = take_field(cursor, fields, PERF_SAMPLE_CPU, NO_ID);
}

static struct cursor take_words(struct cursor *cursor, uint64_t nr, size_t words_each)
{
	return cursor_split(cursor, nr > UINT16_MAX ? UINT64_MAX : nr * words_each * WORD);
}

static void skip_counts(struct cursor *cursor, uint64_t format)
{
	uint64_t nr = format & PERF_FORMAT_GROUP ? cursor_u64(cursor) : 1;

	take_words(cursor, 1, count_bits(format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
						   PERF_FORMAT_TOTAL_TIME_RUNNING)));
	take_words(cursor, nr, 1 + count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST)));
}

static void skip_branches(struct cursor *cursor, uint64_t type)
{
	uint64_t nr = cursor_u64(cursor);

	take_field(cursor, type, BRANCH_HW_INDEX, 0);
	take_words(cursor, nr, type & BRANCH_COUNTERS ? 4 : 3);
}

static void take_user_state(struct cursor *cursor, const struct perf_event_attr *attr,
			    bool is_largest, struct user_state *user)
{
	uint64_t room, used;
	struct cursor copy;

	user->abi = take_field(cursor, attr->sample_type, PERF_SAMPLE_REGS_USER, 0);
	if (user->abi) {
		user->mask = attr->sample_regs_user;
		user->registers = take_words(cursor, count_bits(user->mask), 1);
	}

	room = take_field(cursor, attr->sample_type, PERF_SAMPLE_STACK_USER, 0);
	if (!room)
		return;
	copy = cursor_split(cursor, room);
	used = cursor_u64(cursor);
	user->stack = cursor_split(&copy, used);
	/* perf keeps the room that it could not fill, and our module gives it back. */
	user->stack_is_full = used == room && (room >= attr->sample_stack_user || is_largest);
	cursor->overrun |= copy.overrun;
}

/* Every field that perf has added since comes after these. */
static bool decode_sample(const struct perf_event_attr *attr, struct record *record)
{
	struct cursor cursor = record->body;
	uint64_t fields = attr->sample_type;

	record->id = take_field(&cursor, fields, PERF_SAMPLE_IDENTIFIER, 0);
	record->ip = take_field(&cursor, fields, PERF_SAMPLE_IP, 0);
	take_origin(&cursor, fields, record);
	record->weight = take_field(&cursor, fields, PERF_SAMPLE_PERIOD,
				    attr->freq ? 1 : attr->sample_period);
	if (fields & PERF_SAMPLE_READ)
		skip_counts(&cursor, attr->read_format);
	if (fields & PERF_SAMPLE_CALLCHAIN)
		record->chain = take_words(&cursor, cursor_u64(&cursor), 1);
	if (fields & PERF_SAMPLE_RAW)
		cursor_split(&cursor, cursor_u32(&cursor));
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(&cursor, attr->branch_sample_type);
	take_user_state(&cursor, attr, record->header.size > UINT16_MAX - WORD, &record->user);
	return !cursor.overrun;
}

static bool decode_trailer(const struct perf_event_attr *attr, struct record *record)
{
	uint64_t fields = attr->sample_id_all ? attr->sample_type & TRAILER_FIELDS : 0;
	struct cursor cursor = record->body;

	cursor_split(&cursor, cursor.left - WORD * count_bits(fields));
	take_origin(&cursor, fields, record);
	record->id = take_field(&cursor, fields, PERF_SAMPLE_IDENTIFIER, record->id);
	return !cursor.overrun;
}

bool records_take(const struct recorded_events *list, struct cursor *data, struct record *record)
{
	static const struct record blank = { .pid = NO_ID, .tid = NO_ID, .cpu = NO_ID };
	const struct perf_event_attr *attr;

	*record = blank;
	cursor_copy(data, &record->header, sizeof(record->header));
	if (record->header.size < sizeof(record->header))
		return false;
	record->body = cursor_split(data, record->header.size - sizeof(record->header));

	/* A hardware trace follows its record, and is not counted in the size. */
	if (record->header.type == RECORD_AUXTRACE)
		cursor_split(data, cursor_u64(&record->body));
	if (data->overrun || record->header.type >= RECORD_FIRST_OF_TOOLS)
		return !data->overrun;

	if (list->nr > 1 && !find_event(list, record))
		return false;
	attr = &list->events[record->event].attr;
	return record->header.type == PERF_RECORD_SAMPLE ? decode_sample(attr, record) :
							   decode_trailer(attr, record);
}
