// SPDX-License-Identifier: GPL-2.0-only
/* Who gets the counters, and what the driver hears of a change. */
#include <uapi/linux/perf_event.h>

#include "brute_force.h"
#include "rig.h"

#define PINNED		PMUCTL_EVENT_PINNED
#define GROUPED		PMUCTL_EVENT_GROUPED
#define EXCLUSIVE	PMUCTL_EVENT_EXCLUSIVE
#define EVENT(tag, flags) fake_event(fake, tag, flags)

#define EXPECT_RUNNING(tags) KUNIT_EXPECT_EQ(test, fake_running(fake), tags)
#define EXPECT_STATE(monitor, index, wanted) \
	KUNIT_EXPECT_EQ(test, rig_value(test, monitor, index).state, PMUCTL_STATE_##wanted)
#define EXPECT_REASON(wanted, ...)							\
	KUNIT_EXPECT_EQ(test, rig_try(test, (struct rig_request){ RIG_EVENTS(__VA_ARGS__) },	\
				      &monitor).reason, PMUCTL_REASON_##wanted)

static struct fake *with_counters(struct kunit *test, int nr)
{
	return fake_create(test, "fake", nr, PMUCTL_SCOPE_CPU, 0);
}

static void a_group_must_fit_one_empty_pmu(struct kunit *test)
{
	struct fake *fake = with_counters(test, 2);
	struct file *monitor;

	EXPECT_REASON(LARGE_GROUP, EVENT(0, 0), EVENT(1, GROUPED), EVENT(2, GROUPED));
	EXPECT_REASON(LARGE_GROUP, fake_limit(EVENT(0, 0), 1, false),
		      fake_limit(EVENT(1, GROUPED), 1, false));
	EXPECT_REASON(NONE, EVENT(0, 0), fake_limit(EVENT(1, GROUPED), 2, false));
}

static void a_group_has_one_pmu_and_one_rank(struct kunit *test)
{
	struct fake *fake = with_counters(test, 2);
	struct fake *other = fake_create(test, "other", 2, PMUCTL_SCOPE_CPU, 0);
	struct file *monitor;

	EXPECT_REASON(MIXED_GROUP, EVENT(0, 0), fake_event(other, 1, GROUPED));
	EXPECT_REASON(MALFORMED, EVENT(0, 0), EVENT(1, GROUPED | PINNED));
}

/* The software PMU's plan is made first, and has room for its own event alone. */
static void a_mixed_group_with_a_domain_overruns_no_plan(struct kunit *test)
{
	const struct pmuctl_event clock = { PMUCTL_TYPE_SOFTWARE, 0, PERF_COUNT_SW_CPU_CLOCK };
	struct fake *fake = with_counters(test, 2);
	struct fake *wide = fake_create(test, "wide", 2, PMUCTL_SCOPE_SYSTEM, 1000);
	struct file *monitor;

	EXPECT_REASON(MIXED_GROUP, clock, EVENT(0, GROUPED), EVENT(1, GROUPED),
		      fake_event(wide, 2, GROUPED));
}

static void a_group_that_needs_no_counter_never_waits(struct kunit *test)
{
	struct fake *fake = with_counters(test, 1);
	struct file *hog = WATCH_CPU(EVENT(0, PINNED));
	struct file *monitor = WATCH_CPU(EVENT(1, 0), fake_limit(EVENT(2, 0), 0, false));

	EXPECT_STATE(hog, 0, EXACT);
	EXPECT_STATE(monitor, 0, NEVER_SCHEDULED);
	EXPECT_STATE(monitor, 1, EXACT);
}

static void a_group_counts_whole_or_not_at_all(struct kunit *test)
{
	const struct pmuctl_event clock = {
		PMUCTL_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK, .flags = GROUPED
	};
	struct fake *fake = with_counters(test, 2);
	struct file *hog = WATCH_CPU(EVENT(0, PINNED));
	struct file *group = WATCH_CPU(EVENT(1, 0), clock, EVENT(2, GROUPED));

	EXPECT_RUNNING(0b001);
	fake_count(fake, 100);
	for (int i = 0; i < 3; i++)
		EXPECT_STATE(group, i, NEVER_SCHEDULED);

	rig_stop(test, hog);
	fake_count(fake, 7);
	rig_stop(test, group);
	KUNIT_EXPECT_EQ(test, rig_value(test, group, 0).count, 7);
	KUNIT_EXPECT_EQ(test, rig_value(test, group, 2).count, 7);
	KUNIT_EXPECT_EQ(test, rig_value(test, group, 1).time_running,
			rig_value(test, group, 0).time_running);
	EXPECT_STATE(group, 1, SCALED);
}

static void each_rank_takes_from_the_next(struct kunit *test)
{
	struct fake *fake = with_counters(test, 1);
	struct file *monitors[4];

	/* From the least to the best. */
	for (int i = 0; i < ARRAY_SIZE(monitors); i++) {
		u32 flags = i < 2 ? 0 : PINNED;

		monitors[i] = i % 2 ? WATCH_CPU(EVENT(i, flags)) : WATCH_TASK(EVENT(i, flags));
		EXPECT_RUNNING(BIT(i));
	}
	for (int i = ARRAY_SIZE(monitors) - 1; i; i--) {
		rig_stop(test, monitors[i]);
		rig_start(test, monitors[i - 1]);
		EXPECT_RUNNING(BIT(i - 1));
	}
}

static void an_evicted_group_stays_out_until_it_is_restarted(struct kunit *test)
{
	struct fake *fake = with_counters(test, 1);
	struct file *task = WATCH_TASK(EVENT(0, PINNED)), *first, *second;

	fake_count(fake, 5);
	first = WATCH_CPU(EVENT(1, PINNED));
	second = WATCH_CPU(EVENT(2, PINNED));
	EXPECT_STATE(task, 0, EVICTED);
	EXPECT_STATE(first, 0, EXACT);
	EXPECT_STATE(second, 0, EVICTED);

	/* In vain while the counter is taken. */
	rig_start(test, second);
	EXPECT_STATE(second, 0, EVICTED);
	rig_stop(test, first);
	schedule_timeout_uninterruptible(1);
	EXPECT_RUNNING(0);
	EXPECT_STATE(task, 0, EVICTED);

	rig_start(test, task);
	fake_count(fake, 6);
	EXPECT_STATE(task, 0, SCALED);
	KUNIT_EXPECT_EQ(test, rig_value(test, task, 0).count, 11);
	rig_stop(test, second);
	rig_start(test, second);
	EXPECT_RUNNING(0b100);
}

static void of_two_pinned_groups_the_older_wins_on_every_cpu(struct kunit *test)
{
	struct fake *fake = with_counters(test, 1);
	struct file *monitors[2];

	for (int i = 0; i < ARRAY_SIZE(monitors); i++)
		monitors[i] = rig_watch(test, (struct rig_request){
			RIG_EVENTS(EVENT(i, PINNED)), true, .cpus = 0b11
		});
	rig_move_to(test, 1);
	EXPECT_RUNNING(0b01);
	EXPECT_STATE(monitors[0], 0, EXACT);
	EXPECT_STATE(monitors[1], 0, EVICTED);
}

static void an_exclusive_group_runs_alone(struct kunit *test)
{
	struct fake *fake = with_counters(test, 4);
	struct file *alone = WATCH_CPU(EVENT(0, EXCLUSIVE), EVENT(1, GROUPED)), *pinned;

	WATCH_TASK(EVENT(2, 0));
	EXPECT_RUNNING(0b0011);
	pinned = WATCH_CPU(EVENT(3, PINNED));
	EXPECT_RUNNING(0b1100);
	EXPECT_STATE(WATCH_TASK(EVENT(4, PINNED | EXCLUSIVE)), 0, EVICTED);
	rig_stop(test, pinned);
	EXPECT_RUNNING(0b0011);
	rig_stop(test, alone);
	EXPECT_RUNNING(0b0100);
}

static void a_change_leaves_the_better_ranks_alone(struct kunit *test)
{
	struct fake *fake = with_counters(test, 4);
	struct file *flexible, *task;

	WATCH_CPU(EVENT(0, PINNED));
	fake_forget(fake);
	flexible = WATCH_CPU(EVENT(1, 0), EVENT(2, 0));
	KUNIT_EXPECT_EQ(test, fake_touched(fake), 0b110);

	fake_forget(fake);
	task = WATCH_TASK(EVENT(3, 0), EVENT(4, 0));
	schedule_timeout_uninterruptible(1);
	rig_stop(test, task);
	rig_start(test, task);
	KUNIT_EXPECT_EQ(test, fake_touched(fake), 0b1000);

	fake_forget(fake);
	rig_stop(test, flexible);
	EXPECT_RUNNING(0b11001);
	KUNIT_EXPECT_FALSE(test, fake_touched(fake) & BIT(0));
}

static void a_group_is_moved_only_to_make_room_and_the_least_first(struct kunit *test)
{
	struct fake *fake = with_counters(test, 3);
	struct file *pinned = WATCH_CPU(EVENT(0, PINNED)), *flexible = WATCH_CPU(EVENT(1, 0));
	struct file *picky;

	/* They have taken counters 2 and 1. */
	fake_count(fake, 10);
	fake_forget(fake);
	picky = WATCH_CPU(fake_limit(EVENT(2, 0), 0b110, false));
	EXPECT_RUNNING(0b111);
	KUNIT_EXPECT_EQ(test, fake_touched(fake), 0b110);

	rig_close(test, picky);
	WATCH_CPU(fake_limit(EVENT(2, 0), 0b100, false));
	EXPECT_RUNNING(0b111);
	fake_count(fake, 5);
	KUNIT_EXPECT_EQ(test, rig_value(test, pinned, 0).count, 15);
	KUNIT_EXPECT_EQ(test, rig_value(test, flexible, 0).count, 15);
	EXPECT_STATE(pinned, 0, EXACT);
}

static void toggling_an_event_makes_no_call_to_another_pmu(struct kunit *test)
{
	struct fake *fake = with_counters(test, 2);
	struct fake *second = fake_create(test, "second", 8, PMUCTL_SCOPE_CPU, 0);
	struct pmuctl_event *many = kunit_kcalloc(test, 100, sizeof(*many), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, many);
	for (int i = 0; i < 100; i++)
		many[i] = fake_event(second, i % 64, 0);
	rig_watch(test, (struct rig_request){ many, 100 });
	KUNIT_EXPECT_EQ(test, fake_running(second), 0xff);
	fake_forget(second);

	for (int for_task = 0; for_task < 2; for_task++) {
		struct file *monitor = rig_watch(test, (struct rig_request){
			RIG_EVENTS(EVENT(0, PINNED), EVENT(1, 0), EVENT(2, 0)), for_task,
			.rotation_us = 1000
		});

		fake_forget(fake);
		RIG_AWAIT(fake_touched(fake) & BIT(2));
		rig_stop(test, monitor);
		rig_start(test, monitor);
		rig_value(test, monitor, 0);
		rig_close(test, monitor);
	}
	KUNIT_EXPECT_EQ(test, fake_nr_calls(second), 0);
}

#define NR_MONITORS	5
#define GROUP_SIZE	2

struct contender {
	struct file *monitor;
	struct pmuctl_seat seats[GROUP_SIZE];
	u32 nr_seats;
};

static void draw_contender(struct kunit *test, struct fake *fake, struct rnd_state *random,
			   int tag, struct contender *contender)
{
	struct pmuctl_event events[GROUP_SIZE];

	do {
		contender->nr_seats = 1 + prandom_u32_state(random) % GROUP_SIZE;
		for (u32 i = 0; i < contender->nr_seats; i++) {
			struct pmuctl_seat *seat = &contender->seats[i];

			seat->counters = 1 + prandom_u32_state(random) % fake->pmu.general;
			seat->paired = prandom_u32_state(random) % 8 == 0;
			events[i] = fake_limit(EVENT(tag, i ? GROUPED : 0), seat->counters,
					       seat->paired);
		}
	} while (!brute_force_fits(contender->seats, contender->nr_seats, fake->pmu.general));
	contender->monitor = rig_watch(test, (struct rig_request){ events, contender->nr_seats });
}

/* Each in its order gets in if there is any way to fit it with those before it. */
static u64 brute_force_winners(const struct contender *contenders, int from, int to, u64 all)
{
	struct pmuctl_seat seats[NR_MONITORS * GROUP_SIZE];
	u64 winners = 0;
	u32 nr = 0;

	for (int i = from; i < to; i++) {
		memcpy(&seats[nr], contenders[i].seats, contenders[i].nr_seats * sizeof(*seats));
		if (brute_force_fits(seats, nr + contenders[i].nr_seats, all)) {
			nr += contenders[i].nr_seats;
			winners |= BIT(i);
		}
	}
	return winners;
}

static void monitors_fit_together_whenever_they_can(struct kunit *test)
{
	struct fake *fake = with_counters(test, 6);
	struct contender contenders[NR_MONITORS];
	struct rnd_state random;
	int nr_crowded = 0;

	/* It keeps the PMU claimed. */
	rig_stop(test, WATCH_CPU(EVENT(0, 0)));
	prandom_seed_state(&random, SEED);
	for (int round = 0; round < 40; round++) {
		for (int i = 0; i < NR_MONITORS; i++) {
			draw_contender(test, fake, &random, i, &contenders[i]);
			KUNIT_ASSERT_EQ(test, fake_running(fake),
					brute_force_winners(contenders, 0, i + 1, 0x3f));
		}
		nr_crowded += hweight64(fake_running(fake)) < NR_MONITORS;
		for (int i = 0; i < NR_MONITORS; i++) {
			rig_close(test, contenders[i].monitor);
			KUNIT_ASSERT_EQ(test, fake_running(fake),
					brute_force_winners(contenders, i + 1, NR_MONITORS, 0x3f));
		}
	}
	KUNIT_EXPECT_TRUE(test, nr_crowded > 4 && nr_crowded < 40);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_group_must_fit_one_empty_pmu),
	KUNIT_CASE(a_group_has_one_pmu_and_one_rank),
	KUNIT_CASE(a_group_that_needs_no_counter_never_waits),
	KUNIT_CASE(a_mixed_group_with_a_domain_overruns_no_plan),
	KUNIT_CASE(a_group_counts_whole_or_not_at_all),
	KUNIT_CASE(each_rank_takes_from_the_next),
	KUNIT_CASE(an_evicted_group_stays_out_until_it_is_restarted),
	KUNIT_CASE(of_two_pinned_groups_the_older_wins_on_every_cpu),
	KUNIT_CASE(an_exclusive_group_runs_alone),
	KUNIT_CASE(a_change_leaves_the_better_ranks_alone),
	KUNIT_CASE(a_group_is_moved_only_to_make_room_and_the_least_first),
	KUNIT_CASE(toggling_an_event_makes_no_call_to_another_pmu),
	KUNIT_CASE(monitors_fit_together_whenever_they_can),
	{}
};

PMUCTL_SUITE("ranks", cases, .init = rig_init);
