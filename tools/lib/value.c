// SPDX-License-Identifier: MIT
/* Arithmetic on values, which keeps their states true. */
#include <libpmuctl/self.h>

#include "value.h"

static int badness(enum pmuctl_state state)
{
	switch (state) {
	case PMUCTL_STATE_EXACT:
		return 1;
	case PMUCTL_STATE_SCALED:
		return 2;
	case PMUCTL_STATE_INCOMPLETE:
		return 3;
	case PMUCTL_STATE_NEVER_SCHEDULED:
		return 4;
	case PMUCTL_STATE_EVICTED:
		return 5;
	case PMUCTL_STATE_UNSUPPORTED:
		return 6;
	default:
		/* One that is newer than this library is not to be trusted either. */
		return state ? 7 : 0;
	}
}

enum pmuctl_state pmuctl_state_worst(enum pmuctl_state a, enum pmuctl_state b)
{
	return badness(b) > badness(a) ? b : a;
}

uint64_t pmuctl_value_scale(uint64_t count, uint64_t time, uint64_t time_counted)
{
	long double scaled;

	if (time_counted >= time || !time_counted)
		return count;
	scaled = (long double)count * time / time_counted;
	return scaled < (long double)UINT64_MAX ? (uint64_t)scaled : UINT64_MAX;
}

/* Sets the state by the value's times, and by the states of what it was made of; those may be 0. */
static void judge(struct pmuctl_value *value, enum pmuctl_state a, enum pmuctl_state b)
{
	/* The times say anew whether it waited. */
	enum pmuctl_state state = pmuctl_state_worst(a == PMUCTL_STATE_NEVER_SCHEDULED ? 0 : a,
						     b == PMUCTL_STATE_NEVER_SCHEDULED ? 0 : b);

	if (badness(state) > badness(PMUCTL_STATE_SCALED))
		value->state = state;
	else if (!value->time_running)
		value->state = PMUCTL_STATE_NEVER_SCHEDULED;
	else if (value->time_running < value->time_enabled)
		value->state = PMUCTL_STATE_SCALED;
	else
		value->state = PMUCTL_STATE_EXACT;
}

/* One that never ran is taken to have had the other's rate. */
static uint64_t add_estimates(const struct pmuctl_value *a, const struct pmuctl_value *b)
{
	uint64_t time = (a->time_running ? a->time_enabled : 0) +
			(b->time_running ? b->time_enabled : 0);
	uint64_t sum = a->estimate + b->estimate;

	return pmuctl_value_scale(sum < a->estimate ? UINT64_MAX : sum,
				  a->time_enabled + b->time_enabled, time);
}

void pmuctl_value_add(struct pmuctl_value *sum, const struct pmuctl_value *part)
{
	sum->estimate = add_estimates(sum, part);
	sum->count += part->count;
	sum->time_enabled += part->time_enabled;
	sum->time_running += part->time_running;
	judge(sum, sum->state, part->state);
}

void pmuctl_value_subtract(struct pmuctl_value *growth, const struct pmuctl_value *later,
			   const struct pmuctl_value *earlier)
{
	uint64_t waited = pmuctl_growth(later->time_enabled - later->time_running,
					earlier->time_enabled - earlier->time_running);
	struct pmuctl_value value = {
		.count = pmuctl_growth(later->count, earlier->count),
		.time_running = pmuctl_growth(later->time_running, earlier->time_running),
		.row = later->row,
	};

	/* A coarse clock may have stood still meanwhile. */
	value.time_running += value.count && !value.time_running;
	value.time_enabled = value.time_running + waited;
	value.estimate = pmuctl_value_scale(value.count, value.time_enabled, value.time_running);
	judge(&value, later->state, 0);
	memcpy(growth, &value, FIRST_VALUE_SIZE);
}
