// SPDX-License-Identifier: GPL-2.0-only
/* Rotation. A slow machine changes when turns end, but not the order that is checked here. */
#include <linux/delay.h>

#include "rig.h"
#include "schedule/bank.h"

#define EVENT(tag) fake_event(fake, tag, 0)
#define WATCH_IN_TURNS(...) \
	rig_watch(test, (struct rig_request){ RIG_EVENTS(__VA_ARGS__), .rotation_us = 1000 })

static bool timer_runs(struct fake *fake)
{
	return hrtimer_active(&per_cpu_ptr(fake->pmu.core.banks, 0)->rotation);
}

/* How often an event has had to give its counter up. */
static int nr_stops(const struct fake *fake, int tag)
{
	const struct fake_call *call;
	int nr = 0;

	fake_for_each_call(call, fake)
		nr += call->op == STOP && call->tags & BIT(tag);
	return nr;
}

static void expect_even_turns(struct kunit *test, struct fake *fake, int nr_tags)
{
	int least = INT_MAX, most = 0;

	fake_forget(fake);
	RIG_AWAIT(nr_stops(fake, 0) >= 5);
	scoped_guard(irqsave) {
		for (int tag = 0; tag < nr_tags; tag++) {
			least = min(least, nr_stops(fake, tag));
			most = max(most, nr_stops(fake, tag));
		}
	}
	KUNIT_EXPECT_LE(test, most - least, 1);
}

static void each_group_sits_out_in_its_turn(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 4, PMUCTL_SCOPE_CPU, 0);
	const struct fake_call *call;

	WATCH_CPU(fake_event(fake, 9, PMUCTL_EVENT_PINNED));
	WATCH_IN_TURNS(EVENT(0), EVENT(1), EVENT(2), EVENT(3));
	expect_even_turns(test, fake, 4);

	/* One leaves and one comes; the others stay where they are. */
	fake_for_each_call(call, fake)
		KUNIT_ASSERT_LE(test, hweight64(call->tags), 1);
	KUNIT_EXPECT_FALSE(test, fake_touched(fake) & BIT(9));
}

static void monitors_take_turns_at_the_shortest_interval(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 0);

	WATCH_CPU(EVENT(0), EVENT(1), EVENT(2));
	WATCH_IN_TURNS(EVENT(3));
	expect_even_turns(test, fake, 4);
}

static void large_and_exclusive_groups_get_their_turns(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 2, PMUCTL_SCOPE_CPU, 0);
	const struct fake_call *call;
	u64 running = 0;

	rig_stop(test, WATCH_CPU(EVENT(0)));
	fake_forget(fake);
	WATCH_IN_TURNS(EVENT(0), EVENT(1), fake_event(fake, 2, PMUCTL_EVENT_GROUPED), EVENT(3),
		       fake_event(fake, 4, PMUCTL_EVENT_EXCLUSIVE));
	for (int tag = 0; tag < 5; tag++)
		RIG_AWAIT(nr_stops(fake, tag) >= 3);

	fake_for_each_call(call, fake) {
		running |= call->op == START ? call->tags : 0;
		running &= call->op == STOP ? ~call->tags : U64_MAX;
		KUNIT_ASSERT_TRUE(test, running == BIT(4) || !(running & BIT(4)));
		KUNIT_ASSERT_EQ(test, !(running & BIT(1)), !(running & BIT(2)));
	}
}

static void slow_rotations_take_an_eighth_of_the_time(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 0);
	u64 began;

	fake->start_ms = 2;
	WATCH_IN_TURNS(EVENT(0), EVENT(1));
	began = local_clock();
	fake_forget(fake);
	RIG_AWAIT(fake_nr_of(fake, START) > 20);
	/* With no rest it would be 3 ms each. The margin is for the calibration of mdelay(). */
	KUNIT_EXPECT_GE(test, local_clock() - began, 20 * 14 * NSEC_PER_MSEC);
}

static void a_group_behind_many_that_cannot_fit_is_not_starved(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 3, PMUCTL_SCOPE_CPU, 0);
	struct pmuctl_event *events = kunit_kcalloc(test, 101, sizeof(*events), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, events);
	WATCH_CPU(fake_limit(fake_event(fake, 0, PMUCTL_EVENT_PINNED), 0b001, false));
	for (int i = 0; i < 100; i++)
		events[i] = fake_limit(fake_event(fake, 1, i % 2 ? PMUCTL_EVENT_GROUPED : 0), 0b011,
				       false);
	events[100] = EVENT(2);
	rig_watch(test, (struct rig_request){ events, 101, .rotation_us = 1000 });
	RIG_AWAIT(fake_touched(fake) == 0b101);
}

static u64 running_after_a_burst(struct fake *fake)
{
	mdelay(1);
	return fake_running(fake);
}

static void a_turn_lasts_across_a_tasks_switches(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 0);

	/* The task sleeps after each look, long before a turn is over. */
	rig_watch(test, (struct rig_request){
		RIG_EVENTS(EVENT(0), EVENT(1)), true, .rotation_us = 50000
	});
	RIG_AWAIT(running_after_a_burst(fake) == BIT(1));
	RIG_AWAIT(running_after_a_burst(fake) == BIT(0));
}

static void time_that_nobody_waited_for_is_no_part_of_a_turn(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 0);
	const struct rig_request second = { RIG_EVENTS(EVENT(1)), .rotation_us = 200000 };
	struct file *first = WATCH_CPU(EVENT(0));
	u64 alone;

	msleep(250);
	alone = rig_value(test, first, 0).time_running;
	rig_watch(test, second);
	RIG_AWAIT(fake_touched(fake) & BIT(1));
	KUNIT_EXPECT_GE(test, rig_value(test, first, 0).time_running - alone, 200 * NSEC_PER_MSEC);
}

static void the_timer_runs_only_while_a_group_waits(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 2, PMUCTL_SCOPE_CPU, 0);
	struct file *extra;

	WATCH_CPU(EVENT(0), EVENT(1));
	KUNIT_EXPECT_FALSE(test, timer_runs(fake));
	extra = WATCH_CPU(EVENT(2));
	KUNIT_EXPECT_TRUE(test, timer_runs(fake));
	rig_stop(test, extra);
	KUNIT_EXPECT_FALSE(test, timer_runs(fake));

	WATCH_TASK(EVENT(3));
	KUNIT_EXPECT_TRUE(test, timer_runs(fake));
	rig_move_to(test, 1);
	KUNIT_EXPECT_FALSE(test, timer_runs(fake));
}

static void each_cpu_is_scaled_by_its_own_times(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 0);
	struct file *hog = WATCH_CPU(fake_event(fake, 0, PMUCTL_EVENT_PINNED));
	struct file *both = WATCH_ON(0b11, EVENT(1));
	struct pmuctl_value value;

	/* It waits on CPU 0, where nothing happens, and never on CPU 1. */
	rig_move_to(test, 1);
	fake_count(fake, 1000000);
	rig_stop(test, hog);
	rig_stop(test, both);
	value = rig_value(test, both, 0);
	KUNIT_EXPECT_EQ(test, value.state, PMUCTL_STATE_SCALED);
	KUNIT_EXPECT_EQ(test, value.estimate, 1000000);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(each_group_sits_out_in_its_turn),
	KUNIT_CASE(monitors_take_turns_at_the_shortest_interval),
	KUNIT_CASE(large_and_exclusive_groups_get_their_turns),
	KUNIT_CASE(slow_rotations_take_an_eighth_of_the_time),
	KUNIT_CASE(a_group_behind_many_that_cannot_fit_is_not_starved),
	KUNIT_CASE(a_turn_lasts_across_a_tasks_switches),
	KUNIT_CASE(time_that_nobody_waited_for_is_no_part_of_a_turn),
	KUNIT_CASE(the_timer_runs_only_while_a_group_waits),
	KUNIT_CASE(each_cpu_is_scaled_by_its_own_times),
	{}
};

PMUCTL_SUITE("turns", cases, .init = rig_init);
