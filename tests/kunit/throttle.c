// SPDX-License-Identifier: GPL-2.0-only
#include <linux/delay.h>
#include <linux/sched/clock.h>

#include <pmuctl/driver.h>

#include "sample/throttle.h"
#include "suite.h"

#define DEBT_LIMIT	(10 * NSEC_PER_MSEC)
#define HANDLER_NS	(400 * NSEC_PER_USEC)

/* They take no time to write and are not late, as when a period just covers the way in and out. */
static void samples_pay_for_their_whole_interrupt(struct kunit *test)
{
	u64 began, elapsed, nr = 0;

	scoped_guard(irqsave) {
		began = local_clock();
		do {
			pmuctl_report_interrupt(HANDLER_NS);
			nr++;
		} while (pmuctl_throttle_charge(local_clock(), 0, 1000) && nr < 1000);
		elapsed = local_clock() - began;
	}
	KUNIT_EXPECT_LE(test, (nr - 1) * 4 * HANDLER_NS, DEBT_LIMIT + elapsed);
	msleep(2 * DEBT_LIMIT / NSEC_PER_MSEC);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(samples_pay_for_their_whole_interrupt),
	{}
};

PMUCTL_SUITE("throttle", cases);
