// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf/arm_pmu.h>

#include <asm/irq_regs.h>

#include "compat/arm64.h"
#include "registers.h"

#define CYCLE_COUNTER	BIT(31)

static struct perf_event *event;
static irqreturn_t (*builtin_handler)(struct arm_pmu *pmu);
static u64 sampling_period;

void floor_read_counters(u64 counts[FLOOR_NR_COUNTERS])
{
	counts[0] = read_pmccntr();
	counts[1] = read_sysreg(pmevcntr0_el0);
	counts[2] = read_sysreg(pmevcntr1_el0);
	counts[3] = read_sysreg(pmevcntr2_el0);
}

void floor_enable(bool enabled)
{
	if (enabled)
		write_pmcntenset(CYCLE_COUNTER);
	else
		write_pmcntenclr(CYCLE_COUNTER);
}

static irqreturn_t handle_interrupt(struct arm_pmu *pmu)
{
	write_pmovsclr(read_pmovsclr());
	floor_write_sample(get_irq_regs(), sampling_period + read_pmccntr());
	write_pmccntr(-sampling_period);
	return IRQ_HANDLED;
}

/* perf sets the cycle counter up, and owns the interrupt. */
int floor_begin_sampling(u64 period)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = U32_MAX,
		.pinned = 1,
		.exclude_kernel = 1,
	};

	event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	sampling_period = period;
	builtin_handler = xchg(&to_arm_pmu(event->pmu)->handle_irq, handle_interrupt);
	write_pmccntr(-period);
	return 0;
}

void floor_end_sampling(void)
{
	if (IS_ERR(event))
		return;
	WRITE_ONCE(to_arm_pmu(event->pmu)->handle_irq, builtin_handler);
	perf_event_release_kernel(event);
}
