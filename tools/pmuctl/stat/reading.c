// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <libpmuctl/self.h>

#include "stat/reading.h"
#include "util/memory.h"

static void make_room(struct stat_reading *reading, size_t room)
{
	size_t row_size = reading->nr_events * sizeof(*reading->values);

	if (room <= reading->room)
		return;
	reading->values = check_memory(reallocarray(reading->values, room, row_size));
	memset(reading->values + reading->room * reading->nr_events, 0,
	       (room - reading->room) * row_size);
	reading->tasks = check_memory(reallocarray(reading->tasks, room, sizeof(*reading->tasks)));
	reading->room = room;
}

void stat_reading_init(struct stat_reading *reading, const struct device *device,
		       enum counts_split split, size_t nr_events)
{
	enum pmuctl_rows kind = split == SPLIT_NONE ? PMUCTL_ROWS_TOTAL : PMUCTL_ROWS_BY_CPU;

	*reading = (struct stat_reading){
		split == SPLIT_THREAD ? PMUCTL_ROWS_BY_TASK : kind, nr_events
	};
	make_room(reading, reading->kind == PMUCTL_ROWS_BY_CPU ? device->info.nr_cpus : 1);
}

static int read_values(struct stat_reading *reading, const struct device *device)
{
	return pmuctl_read_values(device->monitor, reading->kind, reading->values,
				  reading->room * reading->nr_events, sizeof(*reading->values));
}

static size_t read_tasks(struct stat_reading *reading, const struct device *device)
{
	int nr = pmuctl_read_tasks(device->monitor, reading->tasks, reading->room,
				   sizeof(*reading->tasks));

	device_expect(nr, "list the threads");
	return nr;
}

void stat_reading_take(struct stat_reading *reading, const struct device *device)
{
	bool by_task = reading->kind == PMUCTL_ROWS_BY_TASK;
	int nr_rows = read_values(reading, device);

	/* More may be born at any time. */
	while (by_task && nr_rows == -ENOSPC) {
		make_room(reading, 2 * read_tasks(reading, device));
		nr_rows = read_values(reading, device);
	}
	device_expect(nr_rows, "read the counts");
	reading->nr_rows = nr_rows;
	if (by_task)
		read_tasks(reading, device);
}

void stat_reading_grow_to(struct stat_reading *reading, const struct stat_reading *later)
{
	make_room(reading, later->nr_rows);
	reading->nr_rows = later->nr_rows;
	memcpy(reading->tasks, later->tasks, later->nr_rows * sizeof(*later->tasks));
	for (size_t i = 0; i < later->nr_rows * later->nr_events; i++)
		pmuctl_value_subtract(&reading->values[i], &later->values[i], &reading->values[i]);
}

void stat_reading_free(struct stat_reading *reading)
{
	free(reading->values);
	free(reading->tasks);
}
