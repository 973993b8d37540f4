// SPDX-License-Identifier: GPL-2.0-only
/* PMUs that CPUs share, and that must be polled. The two CPUs are two cores of a package. */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/topology.h>

#include "rig.h"

#define NEVER_WRAPS	3600000
#define EVENT(tag)	fake_event(fake, tag, 0)

static void expect_domains(struct kunit *test, const char *name, enum pmuctl_scope scope, int nr)
{
	struct fake *fake = fake_create(test, name, 2, scope, NEVER_WRAPS);
	struct file *both = WATCH_ON(0b11, EVENT(0)), *second = WATCH_ON(0b10, EVENT(1));

	fake_count(fake, 1000);
	KUNIT_EXPECT_EQ(test, rig_value(test, both, 0).count, 1000);
	KUNIT_EXPECT_EQ(test, rig_value(test, both, 0).state, PMUCTL_STATE_EXACT);
	KUNIT_EXPECT_EQ(test, rig_value(test, second, 0).count, nr == 1 ? 1000 : 0);
	rig_close(test, both);
	rig_close(test, second);
	KUNIT_EXPECT_EQ(test, fake_nr_of(fake, CLAIM_CPU), nr);
	KUNIT_EXPECT_EQ(test, fake_nr_of(fake, RELEASE_CPU), nr);
}

static void a_domain_is_claimed_and_counted_once(struct kunit *test)
{
	expect_domains(test, "core", PMUCTL_SCOPE_CORE, 2);
	expect_domains(test, "cluster", PMUCTL_SCOPE_CLUSTER,
		       cpumask_test_cpu(1, topology_cluster_cpumask(0)) ? 1 : 2);
	expect_domains(test, "die", PMUCTL_SCOPE_DIE, 1);
	expect_domains(test, "package", PMUCTL_SCOPE_PACKAGE, 1);
	expect_domains(test, "system", PMUCTL_SCOPE_SYSTEM, 1);
}

static void a_caller_inside_does_the_work_itself(struct kunit *test)
{
	struct fake *fake = fake_create(test, "package", 2, PMUCTL_SCOPE_PACKAGE, NEVER_WRAPS);
	struct fake *core = fake_create(test, "core", 2, PMUCTL_SCOPE_CORE, NEVER_WRAPS);
	struct file *monitor = WATCH_ON(0b10, EVENT(0), fake_event(core, 0, 0));

	for (unsigned int cpu = 0; cpu < 2; cpu++) {
		rig_move_to(test, cpu);
		fake_forget(fake);
		fake_forget(core);
		rig_value(test, monitor, 0);
		rig_stop(test, monitor);
		rig_start(test, monitor);
		KUNIT_EXPECT_EQ(test, fake_callers(fake), BIT(cpu));
		KUNIT_EXPECT_EQ(test, fake_callers(core), BIT(1));
	}
}

static void bring_back(void *unused)
{
	add_cpu(1);
}

static void take_down(struct kunit *test)
{
	rig_move_to(test, 0);
	KUNIT_ASSERT_EQ(test, remove_cpu(1), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, bring_back, NULL), 0);
}

static void another_cpu_takes_the_domain_over(struct kunit *test)
{
	struct fake *fake = fake_create(test, "package", 2, PMUCTL_SCOPE_PACKAGE, NEVER_WRAPS);
	struct file *pinned;

	rig_move_to(test, 1);
	pinned = WATCH_ON(0b10, fake_event(fake, 0, PMUCTL_EVENT_PINNED));
	rig_watch(test, (struct rig_request){
		RIG_EVENTS(EVENT(1), EVENT(2)), .cpus = 0b10, .rotation_us = 20000
	});
	fake_count(fake, 10);
	take_down(test);
	fake_count(fake, 5);

	fake_forget(fake);
	RIG_AWAIT(fake_touched(fake) == 0b110);
	KUNIT_EXPECT_EQ(test, rig_value(test, pinned, 0).count, 15);
	KUNIT_EXPECT_EQ(test, rig_value(test, pinned, 0).state, PMUCTL_STATE_EXACT);
}

static void a_domain_with_no_cpu_keeps_its_count_and_says_so(struct kunit *test)
{
	struct fake *fake = fake_create(test, "core", 1, PMUCTL_SCOPE_CORE, NEVER_WRAPS);
	struct file *monitor = WATCH_ON(0b10, EVENT(0));
	struct pmuctl_value value;

	rig_move_to(test, 1);
	fake_count(fake, 10);
	take_down(test);
	fake_forget(fake);
	KUNIT_EXPECT_EQ(test, rig_value(test, monitor, 0).count, 10);
	KUNIT_EXPECT_EQ(test, fake_nr_calls(fake), 0);

	kunit_release_action(test, bring_back, NULL);
	rig_move_to(test, 1);
	fake_count(fake, 5);
	value = rig_value(test, monitor, 0);
	KUNIT_EXPECT_EQ(test, value.estimate, 15);
	KUNIT_EXPECT_EQ(test, value.state, PMUCTL_STATE_INCOMPLETE);
}

static void wraps_are_polled_for_and_a_late_poll_spoils(struct kunit *test)
{
	struct fake *fake = fake_create(test, "fake", 1, PMUCTL_SCOPE_CPU, 100);
	struct file *monitor = WATCH_CPU(EVENT(0));

	for (int i = 0; i < 4; i++) {
		fake_count(fake, 3ULL << 30);
		fake_forget(fake);
		RIG_AWAIT(fake_nr_of(fake, READ_VALUE));
	}
	KUNIT_EXPECT_EQ(test, rig_value(test, monitor, 0).count, 12ULL << 30);

	scoped_guard(irqsave) {
		for (u64 until = ktime_get_ns() + 110 * NSEC_PER_MSEC; ktime_get_ns() < until;)
			cpu_relax();
	}
	KUNIT_EXPECT_EQ(test, rig_value(test, monitor, 0).state, PMUCTL_STATE_SPOILED);
}

/* Its init may yet fail, and the module would then be freed whoever has pinned it. */
static void a_driver_that_is_still_loading_cannot_be_claimed(struct kunit *test)
{
	struct module *owner = kunit_kzalloc(test, sizeof(*owner), GFP_KERNEL);
	struct fake *fake = fake_create(test, "loading", 2, PMUCTL_SCOPE_CPU, 0);
	struct rig_request request = { RIG_EVENTS(EVENT(0)) };
	struct file *monitor;

	KUNIT_ASSERT_NOT_NULL(test, owner);
	atomic_set(&owner->refcnt, 1);
	fake->pmu.owner = owner;

	owner->state = MODULE_STATE_COMING;
	KUNIT_EXPECT_EQ(test, rig_try(test, request, &monitor).reason, PMUCTL_REASON_NO_PMU);
	owner->state = MODULE_STATE_LIVE;
	KUNIT_EXPECT_EQ(test, rig_try(test, request, &monitor).reason, PMUCTL_REASON_NONE);
	KUNIT_EXPECT_EQ(test, atomic_read(&owner->refcnt), 2);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_domain_is_claimed_and_counted_once),
	KUNIT_CASE(a_caller_inside_does_the_work_itself),
	KUNIT_CASE(another_cpu_takes_the_domain_over),
	KUNIT_CASE(a_domain_with_no_cpu_keeps_its_count_and_says_so),
	KUNIT_CASE(wraps_are_polled_for_and_a_late_poll_spoils),
	KUNIT_CASE(a_driver_that_is_still_loading_cannot_be_claimed),
	{}
};

PMUCTL_SUITE("scopes", cases, .init = rig_init);
