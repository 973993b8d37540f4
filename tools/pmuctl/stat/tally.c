// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include <libpmuctl/self.h>

#include "stat/spread.h"
#include "stat/tally.h"
#include "util/memory.h"

struct repeats {
	struct pmuctl_value sum;
	struct spread spread;
};

struct tally_row {
	uint64_t key;
	struct counts_row shown;
	struct repeats *repeats;	/* for each event */
};

void tally_init(struct tally *tally, const struct event_list *list, enum counts_split split,
		struct places *places)
{
	*tally = (struct tally){
		{ list, split }, places, .rows = { sizeof(uint64_t), sizeof(struct tally_row) },
	};
}

static void clear_row(struct tally_row *row, size_t nr_events)
{
	for (size_t i = 0; i < nr_events; i++)
		row->shown.values[i] = (struct pmuctl_value){
			.state = PMUCTL_STATE_NEVER_SCHEDULED
		};
}

static uint64_t key_of(const struct counts_row *shown)
{
	const char *row = (const char *)shown - offsetof(struct tally_row, shown);

	return ((const struct tally_row *)row)->key;
}

static void insert_in_order(struct counts *counts, struct tally_row *row)
{
	size_t at = counts->nr_rows;

	counts->rows = grow(counts->rows, counts->nr_rows++, sizeof(struct counts_row *));
	for (; at && key_of(counts->rows[at - 1]) > row->key; at--)
		counts->rows[at] = counts->rows[at - 1];
	counts->rows[at] = &row->shown;
}

static struct counts_row *get_row(struct tally *tally, uint64_t key, const char *name, int number)
{
	struct tally_row *row = index_get(&tally->rows, &key);
	size_t nr_events = tally->counts.list->nr;

	if (row->repeats)
		return &row->shown;
	row->repeats = allocate(nr_events, sizeof(*row->repeats));
	row->shown = (struct counts_row){
		.number = number,
		.values = allocate(nr_events, sizeof(*row->shown.values)),
		.nr_cpus = allocate(nr_events, sizeof(*row->shown.nr_cpus)),
		.noise = allocate(nr_events, sizeof(*row->shown.noise)),
	};
	snprintf(row->shown.name, sizeof(row->shown.name), "%s", name);
	for (size_t i = 0; i < nr_events; i++)
		row->shown.nr_cpus[i] = 1;
	clear_row(row, nr_events);
	insert_in_order(&tally->counts, row);
	return &row->shown;
}

static size_t event_at(const size_t *events, size_t position)
{
	return events ? events[position] : position;
}

static struct counts_row *row_of_cpu(struct tally *tally, uint32_t cpu)
{
	const struct place *place = &tally->places->of[cpu];

	return place->is_shown ? get_row(tally, place->key, place->name, (int)cpu) : NULL;
}

static void add_cpus(struct tally *tally, const struct stat_reading *reading, const size_t *events)
{
	const struct pmuctl_value *values = reading->values;
	size_t nr = reading->nr_events;

	for (size_t i = 0; i < reading->nr_rows * nr; i++) {
		if (values[i].time_enabled)
			places_note(tally->places, values[i].row, event_at(events, i % nr));
	}
	for (size_t first = 0; first < reading->nr_rows * nr; first += nr) {
		struct counts_row *row = row_of_cpu(tally, values[first].row);

		for (size_t i = 0; row && i < nr; i++)
			row->nr_cpus[event_at(events, i)] = 0;
	}
	for (size_t first = 0; first < reading->nr_rows * nr; first += nr) {
		struct counts_row *row = row_of_cpu(tally, values[first].row);

		for (size_t i = 0; row && i < nr; i++) {
			size_t event = event_at(events, i);

			if (!places_have_event(tally->places, values[first].row, event))
				continue;
			pmuctl_value_add(&row->values[event], &values[first + i]);
			row->nr_cpus[event]++;
		}
	}
}

static bool is_hidden(const struct tally *tally, const struct pmuctl_task_info *task,
		      const struct pmuctl_value *value)
{
	if (!value->time_enabled && value->state != PMUCTL_STATE_INCOMPLETE)
		return tally->hides_zeros ||
		       (tally->hides_the_gone && task->flags & PMUCTL_TASK_INFO_GONE);
	return tally->hides_zeros && !value->count && value->state == PMUCTL_STATE_EXACT;
}

/* A thread's id may be used again, so its row goes by its position. */
static void add_threads(struct tally *tally, const struct stat_reading *reading)
{
	for (size_t at = 0; at < reading->nr_rows; at++) {
		const struct pmuctl_task_info *task = &reading->tasks[at];
		struct counts_row *row = get_row(tally, at, "", task->tid);

		snprintf(row->name, sizeof(row->name), "%.*s", (int)sizeof(task->name), task->name);
		for (size_t i = 0; i < reading->nr_events; i++) {
			pmuctl_value_add(&row->values[i],
					 &reading->values[at * reading->nr_events + i]);
			row->nr_cpus[i] = !is_hidden(tally, task, &row->values[i]);
		}
	}
}

void tally_add(struct tally *tally, const struct stat_reading *reading, const size_t *events)
{
	if (reading->kind == PMUCTL_ROWS_BY_CPU) {
		add_cpus(tally, reading, events);
	} else if (reading->kind == PMUCTL_ROWS_BY_TASK) {
		add_threads(tally, reading);
	} else {
		struct counts_row *row = get_row(tally, 0, "", 0);

		for (size_t i = 0; i < reading->nr_events; i++)
			pmuctl_value_add(&row->values[event_at(events, i)], &reading->values[i]);
	}
}

void tally_clear(struct tally *tally)
{
	for (size_t i = 0; i < tally->rows.nr; i++)
		clear_row(tally->rows.items[i], tally->counts.list->nr);
}

void tally_end_repeat(struct tally *tally)
{
	for (size_t at = 0; at < tally->rows.nr; at++) {
		struct tally_row *row = tally->rows.items[at];

		for (size_t i = 0; i < tally->counts.list->nr; i++) {
			const struct pmuctl_value *value = &row->shown.values[i];
			uint64_t number = tally->unscaled ? value->count : counts_number(value);

			pmuctl_value_add(&row->repeats[i].sum, value);
			/* A target that never ran had a true zero; an event with no turn, none. */
			if (value->time_running || !value->time_enabled)
				spread_add(&row->repeats[i].spread, (double)number);
		}
	}
	tally->nr_repeats++;
	tally_clear(tally);
}

static uint64_t divide_to_nearest(uint64_t sum, uint64_t nr)
{
	return sum / nr + (2 * (sum % nr) >= nr);
}

/* Times are rounded up, so that the least wait still shows. */
static struct pmuctl_value average(const struct pmuctl_value *sum, size_t nr)
{
	uint64_t running = (sum->time_running + nr - 1) / nr;

	return (struct pmuctl_value){
		.count = divide_to_nearest(sum->count, nr),
		.time_enabled = running + (sum->time_enabled - sum->time_running + nr - 1) / nr,
		.time_running = running,
		.state = sum->state ? sum->state : PMUCTL_STATE_NEVER_SCHEDULED,
		.estimate = divide_to_nearest(sum->estimate, nr),
	};
}

void tally_average(struct tally *tally)
{
	for (size_t at = 0; at < tally->rows.nr; at++) {
		struct tally_row *row = tally->rows.items[at];

		for (size_t i = 0; i < tally->counts.list->nr; i++) {
			const struct repeats *repeats = &row->repeats[i];

			row->shown.values[i] = average(&repeats->sum, tally->nr_repeats);
			row->shown.noise[i] = counts_has_number(repeats->sum.state) ?
					      spread_percent(&repeats->spread) : 0;
		}
	}
}

void tally_free(struct tally *tally)
{
	for (size_t i = 0; i < tally->rows.nr; i++) {
		struct tally_row *row = tally->rows.items[i];

		free(row->shown.values);
		free(row->shown.nr_cpus);
		free(row->shown.noise);
		free(row->shown.metrics);
		free(row->repeats);
	}
	index_free(&tally->rows);
	free(tally->counts.rows);
}
