/* SPDX-License-Identifier: GPL-2.0-only */
/* What an event's count and times have gained from one snapshot of a site to a later one. */
#ifndef PMUCTL_GROWTH_H
#define PMUCTL_GROWTH_H

#include <linux/bits.h>
#include <linux/types.h>

struct pmuctl_reading {
	u64 count;
	u64 time_running;
	u32 nr_spoils;
	bool evicted;
	bool is_served;			/* a PMU of this CPU has the event */
};

struct pmuctl_snapshot {
	u64 time_enabled;
	u32 nr_gaps;
	struct pmuctl_reading events[];	/* those of the part, in their order */
};

struct pmuctl_growth {
	u64 count;
	u64 time_enabled;
	u64 time_running;
	u32 flaws;
};

#define PMUCTL_FLAW_SPOILED	BIT(0)
#define PMUCTL_FLAW_EVICTED	BIT(1)
#define PMUCTL_FLAW_INCOMPLETE	BIT(2)

static inline struct pmuctl_growth pmuctl_growth_of(const struct pmuctl_reading *now,
						    const struct pmuctl_reading *then, u64 enabled)
{
	/* That is no wait for a turn, and nothing says what the rate was there. */
	if (unlikely(!now->is_served))
		return (struct pmuctl_growth){ .flaws = enabled ? PMUCTL_FLAW_INCOMPLETE : 0 };

	return (struct pmuctl_growth){
		.count		= now->count - then->count,
		.time_enabled	= enabled,
		.time_running	= now->time_running - then->time_running,
		.flaws		= (now->nr_spoils != then->nr_spoils) * PMUCTL_FLAW_SPOILED |
				  now->evicted * PMUCTL_FLAW_EVICTED,
	};
}

/* position is the event's in its part. */
static inline struct pmuctl_growth pmuctl_growth_between(const struct pmuctl_snapshot *now,
							 const struct pmuctl_snapshot *then,
							 u32 position)
{
	struct pmuctl_growth growth = pmuctl_growth_of(&now->events[position],
						       &then->events[position],
						       now->time_enabled - then->time_enabled);

	if (unlikely(now->nr_gaps != then->nr_gaps))
		growth.flaws |= PMUCTL_FLAW_INCOMPLETE;
	return growth;
}

static inline void pmuctl_growth_add(struct pmuctl_growth *sum, const struct pmuctl_growth *part)
{
	sum->count += part->count;
	sum->time_enabled += part->time_enabled;
	sum->time_running += part->time_running;
	sum->flaws |= part->flaws;
}

#endif
