// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/math64.h>
#include <linux/overflow.h>

#include "bounds.h"
#include "sample/period.h"

/* events * interval / elapsed, saturating. */
static u64 events_in(u32 interval, u64 events, u64 elapsed)
{
	u64 product;

	while (check_mul_overflow(events, (u64)interval, &product)) {
		events >>= 1;
		elapsed >>= 1;
	}
	return elapsed ? div64_u64(product, elapsed) : U64_MAX;
}

/*
 * Aims at a sample every interval ns, given that the last took elapsed ns. A
 * length that is far off jumps, so that it settles within a few samples; one
 * that is close creeps, so that jitter averages out.
 */
void pmuctl_period_adapt(struct pmuctl_period *period, u64 events, u64 elapsed,
			 u32 interval)
{
	u64 ideal = clamp(events_in(interval, events, max(elapsed, 1ULL)),
			  period->least, PMUCTL_MAX_PERIOD);

	if (ideal > 2 * period->length || ideal < period->length / 2)
		period->length = ideal;
	else
		period->length += (s64)(ideal - period->length) / 4;
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_period_adapt);
