// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/math64.h>
#include <linux/overflow.h>

#include "bounds.h"
#include "sample/period.h"

/* Both are in intervals. */
#define HORIZON		32ULL
#define MOST_LAG	64ULL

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
 * Aims at a sample every interval ns, given that the last took elapsed ns.
 *
 * The length follows the recent average, since many events come in bursts, and
 * one that followed each sample would be too long for every pause. The average
 * begins anew, so that it settles at once, when the rate has really changed:
 * two samples in a row are late, or one is early by more than pauses explain.
 */
void pmuctl_period_adapt(struct pmuctl_period *period, u64 events, u64 elapsed,
			 u32 interval)
{
	struct pmuctl_pace *pace = &period->pace;
	u64 available = pace->lag + elapsed;
	bool is_first = !pace->elapsed;
	bool is_late = elapsed > interval + interval / 4;
	bool is_early = available < interval - interval / 4;

	if (is_first || is_early || (is_late && pace->was_late)) {
		pace->events = 0;
		pace->elapsed = 0;
	}
	pace->events += events;
	pace->elapsed += max(elapsed, 1ULL);
	while (pace->elapsed > HORIZON * interval) {
		pace->events /= 2;
		pace->elapsed /= 2;
	}
	pace->was_late = is_late;
	/* The wait for the first event, as in an exec, is not to be made up for. */
	if (!is_first && available > interval)
		pace->lag = min(available - interval, MOST_LAG * interval);
	else
		pace->lag = 0;

	/* Up to an eighth faster, until the lag is gone. */
	interval -= (u32)(pace->lag / (8 * MOST_LAG));
	period->length = clamp(events_in(interval, pace->events, pace->elapsed), period->least,
			       PMUCTL_MAX_PERIOD);
}
EXPORT_SYMBOL_IF_KUNIT(pmuctl_period_adapt);
