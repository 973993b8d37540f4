// SPDX-License-Identifier: GPL-2.0-only
#include <pmuctl/driver.h>

#include "suite.h"

static enum pmuctl_reason encode(const struct pmuctl_pmu *pmu, const struct pmuctl_event *event,
				 enum pmuctl_target target, struct pmuctl_encoding *encoding)
{
	return PMUCTL_REASON_NO_EVENT;
}

static u64 read(struct pmuctl_pmu *pmu, unsigned int counter,
		const struct pmuctl_encoding *encoding)
{
	return 0;
}

static void select(struct pmuctl_pmu *pmu, unsigned int counter,
		   const struct pmuctl_encoding *encoding)
{
}

static void write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value)
{
}

static void start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values)
{
}

static void stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values)
{
}

static const struct pmuctl_pmu_ops only_reads = { .encode = encode, .read = read };
static const struct pmuctl_pmu_ops never_writes = {
	.encode = encode, .read = read, .select = select, .start = start, .stop = stop,
};

static const struct pmuctl_pmu_ops whole = {
	.encode = encode, .read = read, .select = select, .write = write,
	.start = start, .stop = stop,
};

static struct pmuctl_pmu valid(const char *name)
{
	return (struct pmuctl_pmu){
		.version = PMUCTL_DRIVER_VERSION,
		.flags = PMUCTL_PMU_INTERRUPTS,
		.name = name,
		.owner = THIS_MODULE,
		.ops = &whole,
		.cpus = cpu_possible_mask,
		.general = 0x3,
		.general_width = 32,
	};
}

static int try_register(struct pmuctl_pmu *pmu)
{
	int err = pmuctl_pmu_register(pmu);

	if (!err)
		pmuctl_pmu_unregister(pmu);
	return err;
}

#define EXPECT_REFUSED(spoil, error) do {				\
	struct pmuctl_pmu pmu = valid("fake");				\
									\
	pmu.spoil;							\
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -(error));		\
} while (0)

static void another_version_is_refused(struct kunit *test)
{
	EXPECT_REFUSED(version++, EPROTO);
	EXPECT_REFUSED(version--, EPROTO);
}

static void a_name_is_taken_until_it_is_given_up(struct kunit *test)
{
	struct pmuctl_pmu first = valid("fake"), second = valid("fake");

	KUNIT_ASSERT_EQ(test, pmuctl_pmu_register(&first), 0);
	KUNIT_EXPECT_EQ(test, try_register(&second), -EEXIST);
	KUNIT_EXPECT_EQ(test, pmuctl_pmu_register(&first), -EEXIST);
	pmuctl_pmu_unregister(&first);
	KUNIT_EXPECT_EQ(test, try_register(&second), 0);
	KUNIT_EXPECT_GT(test, second.core.id, first.core.id);
	EXPECT_REFUSED(name = "software", EEXIST);
}

static void a_description_must_be_whole(struct kunit *test)
{
	EXPECT_REFUSED(name = NULL, EINVAL);
	EXPECT_REFUSED(name = "", EINVAL);
	EXPECT_REFUSED(name = "a_name_of_thirty_two_characters_", EINVAL);
	EXPECT_REFUSED(flags |= BIT(20), EINVAL);
	EXPECT_REFUSED(ops = NULL, EINVAL);
	EXPECT_REFUSED(ops = &only_reads, EINVAL);
	EXPECT_REFUSED(ops = &never_writes, EINVAL);
	EXPECT_REFUSED(cpus = cpu_none_mask, EINVAL);
	EXPECT_REFUSED(scope = PMUCTL_SCOPE_SYSTEM + 1, EINVAL);
	EXPECT_REFUSED(general_width = 65, EINVAL);
	EXPECT_REFUSED(fixed = 0x4, EINVAL);
	/* With no interrupt and no polling, its 32 bits would wrap unseen. */
	EXPECT_REFUSED(flags = 0, EINVAL);
}

static void a_wider_scope_has_no_interrupt_and_says_when_it_wraps(struct kunit *test)
{
	struct pmuctl_named_event event = { "energy", "Joules", 1, 1, 65536 };
	struct pmuctl_pmu pmu = valid("fake");

	pmu.scope = PMUCTL_SCOPE_PACKAGE;
	pmu.value_width = 32;
	pmu.wrap_ms = 1000;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -EINVAL);
	pmu.flags = 0;
	pmu.events = &event;
	pmu.nr_events = 1;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), 0);
	pmu.wrap_ms = 0;
	pmu.general_width = 64;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -EINVAL);
	pmu.value_width = 64;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), 0);
	event.scale_denominator = 0;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -EINVAL);
}

static void a_field_is_in_one_word(struct kunit *test)
{
	struct pmuctl_field field = { "event", 0xff };
	struct pmuctl_pmu pmu = valid("fake");

	pmu.fields = &field;
	pmu.nr_fields = 1;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), 0);
	field.config1 = 1;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -EINVAL);
	field.config = 0;
	field.config1 = 0;
	KUNIT_EXPECT_EQ(test, try_register(&pmu), -EINVAL);
}

static void a_cpu_has_one_pmu_for_unnamed_events(struct kunit *test)
{
	EXPECT_REFUSED(flags |= PMUCTL_PMU_SOFTWARE, EBUSY);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(another_version_is_refused),
	KUNIT_CASE(a_name_is_taken_until_it_is_given_up),
	KUNIT_CASE(a_description_must_be_whole),
	KUNIT_CASE(a_wider_scope_has_no_interrupt_and_says_when_it_wraps),
	KUNIT_CASE(a_field_is_in_one_word),
	KUNIT_CASE(a_cpu_has_one_pmu_for_unnamed_events),
	{}
};

PMUCTL_SUITE("registry", cases);
