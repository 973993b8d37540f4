// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "series.h"

static struct series current;

struct series *series_start(struct pmuctl_config config, enum pmuctl_rows rows)
{
	series_close();
	current.monitor = configure(&config);
	current.rows = rows;
	current.nr_events = config.nr_events;
	if (config.target == PMUCTL_TARGET_TASKS)
		attach(current.monitor, 0, PMUCTL_TASK_INHERIT);
	assert_int_equal(pmuctl_intervals_open(current.monitor, rows, &current.reader), 0);
	assert_int_equal(pmuctl_start(current.monitor), 0);
	return &current;
}

bool series_next(struct series *series)
{
	struct pmuctl_interval interval = { sizeof(interval) };
	int nr_rows = pmuctl_intervals_next(series->reader, &interval, series->values,
					    SERIES_VALUES, sizeof(*series->values));

	assert_true(nr_rows >= 0);
	if (!nr_rows)
		return false;
	assert_int_equal(interval.begin, series->last.end);
	assert_true(interval.end > interval.begin);
	series->last = interval;
	series->nr_intervals++;
	series->nr_merged += interval.nr_merged > 1;
	for (uint32_t i = 0; i < nr_rows * series->nr_events; i++) {
		series->sums[i].count += series->values[i].count;
		series->sums[i].time_enabled += series->values[i].time_enabled;
		series->sums[i].time_running += series->values[i].time_running;
	}
	return true;
}

void series_drain(struct series *series)
{
	while (series_next(series))
		;
}

void series_finish(struct series *series)
{
	static struct pmuctl_value totals[SERIES_VALUES];
	int nr_rows;

	assert_int_equal(pmuctl_stop(series->monitor), 0);
	assert_int_equal(pmuctl_intervals_finish(series->reader), 0);
	series_drain(series);
	nr_rows = pmuctl_read_values(series->monitor, series->rows, totals, SERIES_VALUES,
				     sizeof(*totals));
	assert_true(nr_rows > 0);
	for (uint32_t i = 0; i < nr_rows * series->nr_events; i++) {
		assert_int_equal(series->sums[i].count, totals[i].count);
		assert_int_equal(series->sums[i].time_enabled, totals[i].time_enabled);
		assert_int_equal(series->sums[i].time_running, totals[i].time_running);
	}
}

void series_close(void)
{
	pmuctl_intervals_close(current.reader);
	memset(&current, 0, sizeof(current));
}
