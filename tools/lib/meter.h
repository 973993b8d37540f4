/* SPDX-License-Identifier: MIT */
/*
 * A lap runs from a meter's begin to its end. Each of these has two steps, so that
 * the cheap reading of the counts is inside the dearer one of the times and states.
 */
#ifndef LIBPMUCTL_METER_INTERNAL_H
#define LIBPMUCTL_METER_INTERNAL_H

#include <stdbool.h>

#include <libpmuctl/events.h>
#include <libpmuctl/meter.h>
#include <libpmuctl/self.h>

struct pmuctl_mark {
	struct pmuctl_value *values;
	uint64_t *counts;	/* only with direct reads */
	int values_result;
	int counts_result;
};

struct pmuctl_meter {
	struct pmuctl_monitor *monitor;
	struct pmuctl_events *events;	/* NULL if they are someone else's */
	uint32_t nr;
	bool is_direct;
	struct pmuctl_mark begin, end;
};

/* Where to word a failure. */
struct pmuctl_error {
	char *text;
	size_t size;
};

/* Gives the events, and a monitor that is configured with them and follows nothing. */
int pmuctl_meter_claim(const char *text, struct pmuctl_events **events,
		       struct pmuctl_monitor **monitor, struct pmuctl_error error);
/* A started meter of the calling thread, in no lap yet. */
int pmuctl_meter_share(struct pmuctl_events *events, struct pmuctl_meter **meter,
		       struct pmuctl_error error);

static inline int pmuctl_meter_values(const struct pmuctl_meter *meter,
				      struct pmuctl_value *values)
{
	return pmuctl_read_self(meter->monitor, values, meter->nr, sizeof(*values));
}

static inline void pmuctl_meter_prepare_lap(struct pmuctl_meter *meter)
{
	meter->begin.values_result = pmuctl_meter_values(meter, meter->begin.values);
}

static inline void pmuctl_meter_begin_lap(struct pmuctl_meter *meter)
{
	if (meter->is_direct)
		meter->begin.counts_result = pmuctl_read_counts(meter->monitor, meter->begin.counts,
								meter->nr);
}

static inline void pmuctl_meter_end_lap(struct pmuctl_meter *meter)
{
	if (meter->is_direct)
		meter->end.counts_result = pmuctl_read_counts(meter->monitor, meter->end.counts,
							      meter->nr);
	else
		meter->end.values_result = pmuctl_meter_values(meter, meter->end.values);
}

/* Leaves the lap's values in end.values. If a reading failed, they are spoiled. */
int pmuctl_meter_settle_lap(struct pmuctl_meter *meter);
/* The lap so far, for another thread. Of the meter it needs only what was prepared. */
void pmuctl_meter_peek_lap(const struct pmuctl_meter *meter, struct pmuctl_value *values);

#endif
