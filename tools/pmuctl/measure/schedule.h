/* SPDX-License-Identifier: GPL-2.0-only */
/* The times of -D, at which measuring is switched on and off. */
#ifndef PMUCTL_MEASURE_SCHEDULE_H
#define PMUCTL_MEASURE_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NEVER UINT64_MAX

/* Zeroed, it has measuring on from the start. */
struct schedule {
	bool is_manual;		/* only a command will switch it on */
	uint64_t *times;	/* ns after the start, rising: on, off, on, and so on */
	size_t nr;
};

/* Takes "-1", "MS" or "FROM-TO,FROM-TO". A mistake ends the program. */
void schedule_parse(struct schedule *schedule, const char *text);
bool schedule_begins_on(const struct schedule *schedule);
/* Or NEVER, after the last. */
uint64_t schedule_time(const struct schedule *schedule, size_t index);

#endif
