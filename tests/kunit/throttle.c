// SPDX-License-Identifier: GPL-2.0-only
#include <pmuctl/driver.h>

#include "sample/throttle.h"
#include "suite.h"

#define NOW		NSEC_PER_SEC
#define DEBT_LIMIT	(10 * NSEC_PER_MSEC)
#define HANDLER_NS	(400 * NSEC_PER_USEC)

/* How many samples a CPU can afford at one moment. None of them is late. */
static u64 nr_afforded(u64 interrupt_ns)
{
	struct pmuctl_debt debt = {};
	u64 nr = 0;

	do {
		debt.unpaid_ns = interrupt_ns;
	} while (pmuctl_throttle_charge(&debt, NOW, 0, 1000) && ++nr < 10000);
	return nr;
}

/* As when a period just covers the way in and out. */
static void samples_pay_for_their_whole_interrupt(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, nr_afforded(HANDLER_NS), DEBT_LIMIT / (4 * HANDLER_NS));
}

static void cheap_samples_pay_for_the_highest_rate(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, nr_afforded(0), PMUCTL_MAX_SAMPLE_RATE / 100);
	KUNIT_EXPECT_EQ(test, nr_afforded(1), PMUCTL_MAX_SAMPLE_RATE / 100);
}

static void only_brief_interrupts_excuse_the_next(struct kunit *test)
{
	unsigned int after_brief, after_long;

	scoped_guard(irqsave) {
		after_brief = pmuctl_report_interrupt(PMUCTL_LEAST_CHARGE / 4);
		after_long = pmuctl_report_interrupt(PMUCTL_LEAST_CHARGE / 4 + 1);
	}
	KUNIT_EXPECT_GT(test, after_brief, 0);
	KUNIT_EXPECT_EQ(test, after_long, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(samples_pay_for_their_whole_interrupt),
	KUNIT_CASE(cheap_samples_pay_for_the_highest_rate),
	KUNIT_CASE(only_brief_interrupts_excuse_the_next),
	{}
};

PMUCTL_SUITE("throttle", cases);
