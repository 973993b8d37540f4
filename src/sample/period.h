/* SPDX-License-Identifier: GPL-2.0-only */
/* When the next sample is due, and what it weighs. */
#ifndef PMUCTL_PERIOD_H
#define PMUCTL_PERIOD_H

#include <linux/minmax.h>
#include <linux/types.h>

/* What frequency mode knows of the recent samples. Times are in ns. */
struct pmuctl_pace {
	u64 events;
	u64 elapsed;
	u64 lag;		/* by how much they are behind the asked rate */
	bool was_late;
};

/* begin and due are values of the count, which may wrap. */
struct pmuctl_period {
	u64 length;
	u64 least;
	u64 begin;
	u64 due;
	struct pmuctl_pace pace;
};

static inline void pmuctl_period_init(struct pmuctl_period *period, u64 length,
				      u64 least)
{
	*period = (struct pmuctl_period){ .length = length, .least = least, .due = length };
}

static inline bool pmuctl_period_is_due(const struct pmuctl_period *period, u64 count)
{
	return (s64)(count - period->due) >= 0;
}

/* An overdue sample is taken as soon as the hardware allows. */
static inline u64 pmuctl_period_distance(const struct pmuctl_period *period, u64 count)
{
	return max_t(s64, period->due - count, period->least);
}

static inline u64 pmuctl_period_weight(const struct pmuctl_period *period, u64 count)
{
	return count - period->begin;
}

/*
 * Lateness is taken off the next period, so that skid does not thin the
 * samples out. Periods that were missed whole are not made up for: the late
 * sample has their weight.
 */
static inline void pmuctl_period_advance(struct pmuctl_period *period, u64 count)
{
	period->begin = count;
	period->due += period->length;
	if (pmuctl_period_is_due(period, count) || period->due - count > period->length)
		period->due = count + period->length;
}

void pmuctl_period_adapt(struct pmuctl_period *period, u64 events, u64 elapsed,
			 u32 interval);

#endif
