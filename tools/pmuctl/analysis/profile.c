// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/profile.h"
#include "util/memory.h"

static void add_sample(struct profile *profile, const struct record *sample)
{
	struct profile_table *table = &profile->tables[sample->event];
	struct location location;
	struct profile_row *row;

	machine_locate(&profile->machine, sample, &location);
	row = index_get(&table->rows, &location);
	row->weight += sample->weight;
	row->nr_samples++;
	table->weight += sample->weight;
	table->nr_samples++;
}

static void add_record(const struct record *record, void *context)
{
	struct profile *profile = context;
	struct profile_table *table = &profile->tables[record->event];
	struct cursor body = record->body;

	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		add_sample(profile, record);
		break;
	case PERF_RECORD_LOST:
		if (cursor_u64(&body))
			table->nr_lost += cursor_u64(&body);
		else
			profile->lost_sideband += cursor_u64(&body);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		table->nr_lost_in_totals += cursor_u64(&body);
		break;
	case PERF_RECORD_THROTTLE:
		profile->nr_throttles++;
		break;
	default:
		machine_apply(&profile->machine, record);
	}
}

static const char *function_of(const struct location *location)
{
	return location->symbol ? location->symbol->name : "";
}

static int compare_rows(const void *a, const void *b)
{
	const struct profile_row *left = *(void *const *)a, *right = *(void *const *)b;
	int order;

	if (left->weight != right->weight)
		return left->weight > right->weight ? -1 : 1;
	order = strcmp(left->location.command, right->location.command);
	if (!order)
		order = strcmp(function_of(&left->location), function_of(&right->location));
	return order ? order : (left->location.place > right->location.place) -
			       (left->location.place < right->location.place);
}

static void finish_table(struct profile_table *table)
{
	/* The totals, which only a finished recording has, cover the same losses. */
	if (table->nr_lost_in_totals > table->nr_lost)
		table->nr_lost = table->nr_lost_in_totals;
	if (table->rows.nr)
		qsort(table->rows.items, table->rows.nr, sizeof(*table->rows.items), compare_rows);
}

void profile_load(struct profile *profile, const char *path)
{
	struct recording *recording = &profile->recording;

	*profile = (struct profile){};
	recording_open(recording, path);
	machine_init(&profile->machine, recording);
	profile->nr_tables = recording->nr_events;
	profile->tables = allocate(profile->nr_tables, sizeof(*profile->tables));
	for (size_t i = 0; i < profile->nr_tables; i++) {
		profile->tables[i] = (struct profile_table){
			.event = recording->events[i].name,
			.rows = { sizeof(struct location), sizeof(struct profile_row) },
		};
	}

	profile->whole = replay(recording, add_record, profile) && !recording->unfinished;
	for (size_t i = 0; i < profile->nr_tables; i++)
		finish_table(&profile->tables[i]);
}

void profile_free(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_tables; i++)
		index_free(&profile->tables[i].rows);
	free(profile->tables);
	machine_free(&profile->machine);
	recording_close(&profile->recording);
}
