/* SPDX-License-Identifier: GPL-2.0-only */
/* Rows of values as the module gives them: in total, by CPU or by task. */
#ifndef PMUCTL_STAT_READING_H
#define PMUCTL_STAT_READING_H

#include "measure/device.h"
#include "output/counts.h"

struct stat_reading {
	enum pmuctl_rows kind;
	size_t nr_events;
	size_t nr_rows;
	size_t room;			/* for rows */
	struct pmuctl_value *values;
	struct pmuctl_task_info *tasks;	/* for each row by task */
};

void stat_reading_init(struct stat_reading *reading, const struct device *device,
		       enum counts_split split, size_t nr_events);
void stat_reading_take(struct stat_reading *reading, const struct device *device);
/* Makes an earlier reading by task into the growth from it to a later one. */
void stat_reading_grow_to(struct stat_reading *reading, const struct stat_reading *later);
void stat_reading_free(struct stat_reading *reading);

#endif
