// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/test-bug.h>
#include <linux/delay.h>
#include <linux/module.h>

#include "fake.h"

#define PAIRED	BIT(FAKE_COUNTERS)

static struct fake *fake_of(const struct pmuctl_pmu *pmu)
{
	return container_of(pmu, struct fake, pmu);
}

static struct fake_registers *registers_here(struct fake *fake)
{
	return &fake->domains[pmuctl_pmu_domain(&fake->pmu, smp_processor_id())];
}

static u64 tags_on(const struct fake_registers *registers, u64 counters)
{
	u64 tags = 0;

	for (int i = 0; i < FAKE_COUNTERS; i++)
		tags |= counters & BIT(i) ? registers->selected[i].config : 0;
	return tags;
}

static void record(struct fake *fake, enum fake_op op, unsigned int cpu, u64 tags)
{
	int index = atomic_fetch_inc(&fake->nr_calls);

	if (index < FAKE_LOG_SIZE)
		fake->log[index] = (struct fake_call){ op, cpu, tags };
}

static struct fake_registers *touch(struct pmuctl_pmu *pmu, enum fake_op op, u64 counters)
{
	struct fake *fake = fake_of(pmu);
	struct fake_registers *registers = registers_here(fake);
	u64 must_run = op == SELECT || op == START ? 0 : counters;

	if (!irqs_disabled() || counters & ~pmu->general ||
	    (counters & registers->enabled) != must_run)
		fake->broke_rules = true;
	record(fake, op, smp_processor_id(), op == SELECT ? 0 : tags_on(registers, counters));
	return registers;
}

static enum pmuctl_reason encode(const struct pmuctl_pmu *pmu, const struct pmuctl_event *event,
				 enum pmuctl_target target, struct pmuctl_encoding *encoding)
{
	encoding->config = BIT_ULL(event->config);
	encoding->counters = event->config1 & pmu->general;
	encoding->flags = event->config1 & PAIRED ? PMUCTL_ENCODING_PAIRED : 0;
	return PMUCTL_REASON_NONE;
}

static int claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	record(fake_of(pmu), CLAIM_CPU, cpu, 0);
	return 0;
}

static void release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct fake *fake = fake_of(pmu);

	record(fake, RELEASE_CPU, cpu, 0);
	if (fake->domains[pmuctl_pmu_domain(pmu, cpu)].enabled)
		fake->broke_rules = true;
}

static void select(struct pmuctl_pmu *pmu, unsigned int counter,
		   const struct pmuctl_encoding *encoding)
{
	bool paired = encoding->flags & PMUCTL_ENCODING_PAIRED;
	struct fake_registers *registers = touch(pmu, SELECT, (paired ? 3 : 1) << counter);

	registers->selected[counter] = *encoding;
	if (paired)
		registers->selected[counter + 1] = *encoding;
	if (!(encoding->counters & BIT(counter)))
		fake_of(pmu)->broke_rules = true;
}

static void write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value)
{
	touch(pmu, WRITE_VALUE, BIT(counter))->values[counter] = value;
}

static u64 read(struct pmuctl_pmu *pmu, unsigned int counter,
		const struct pmuctl_encoding *encoding)
{
	if (!encoding->counters)
		return 0;
	return (u32)touch(pmu, READ_VALUE, BIT(counter))->values[counter];
}

static void start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values)
{
	struct fake_registers *registers;

	mdelay(fake_of(pmu)->start_ms);
	registers = touch(pmu, START, counters);
	registers->enabled |= counters;
	for (int i = 0; i < FAKE_COUNTERS; i++)
		registers->values[i] = counters & BIT(i) ? values[i] : registers->values[i];
}

static void stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values)
{
	struct fake_registers *registers = touch(pmu, STOP, counters);

	registers->enabled &= ~counters;
	for (int i = 0; i < FAKE_COUNTERS; i++)
		values[i] = counters & BIT(i) ? (u32)registers->values[i] : values[i];
}

static const struct pmuctl_pmu_ops fake_ops = {
	.encode		= encode,
	.claim_cpu	= claim_cpu,
	.release_cpu	= release_cpu,
	.select		= select,
	.write		= write,
	.read		= read,
	.start		= start,
	.stop		= stop,
};

static void destroy(void *data)
{
	struct fake *fake = data;

	pmuctl_pmu_unregister(&fake->pmu);
	if (fake->broke_rules)
		kunit_fail_current_test("the core broke the rules of driver.h");
}

struct fake *fake_create(struct kunit *test, const char *name, int nr_counters,
			 enum pmuctl_scope scope, u32 wrap_ms)
{
	struct fake *fake = kunit_kzalloc(test, sizeof(*fake), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fake);
	fake->pmu = (struct pmuctl_pmu){
		.version	= PMUCTL_DRIVER_VERSION,
		.flags		= wrap_ms ? 0 : PMUCTL_PMU_INTERRUPTS,
		.name		= name,
		.owner		= THIS_MODULE,
		.ops		= &fake_ops,
		.cpus		= cpu_possible_mask,
		.scope		= scope,
		.general	= BIT(nr_counters) - 1,
		.general_width	= 32,
		.wrap_ms	= wrap_ms,
	};
	KUNIT_ASSERT_LE(test, nr_cpu_ids, FAKE_CPUS);
	KUNIT_ASSERT_EQ(test, pmuctl_pmu_register(&fake->pmu), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, destroy, fake), 0);
	return fake;
}

struct pmuctl_event fake_event(const struct fake *fake, int tag, u32 flags)
{
	return (struct pmuctl_event){
		PMUCTL_TYPE_RAW, fake->pmu.core.id, tag, fake->pmu.general, .flags = flags
	};
}

struct pmuctl_event fake_limit(struct pmuctl_event event, u8 counters, bool paired)
{
	event.config1 = counters | (paired ? PAIRED : 0);
	return event;
}

u64 fake_running(struct fake *fake)
{
	guard(irqsave)();
	return tags_on(registers_here(fake), registers_here(fake)->enabled);
}

void fake_count(struct fake *fake, u64 nr)
{
	guard(irqsave)();
	for (int i = 0; i < FAKE_COUNTERS; i++)
		registers_here(fake)->values[i] += registers_here(fake)->enabled & BIT(i) ? nr : 0;
}

u64 fake_touched(const struct fake *fake)
{
	const struct fake_call *call;
	u64 tags = 0;

	fake_for_each_call(call, fake)
		tags |= call->tags;
	return tags;
}

unsigned long fake_callers(const struct fake *fake)
{
	const struct fake_call *call;
	unsigned long cpus = 0;

	fake_for_each_call(call, fake)
		cpus |= BIT(call->cpu);
	return cpus;
}

int fake_nr_of(const struct fake *fake, enum fake_op op)
{
	const struct fake_call *call;
	int nr = 0;

	fake_for_each_call(call, fake)
		nr += call->op == op;
	return nr;
}
