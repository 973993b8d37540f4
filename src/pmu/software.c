// SPDX-License-Identifier: GPL-2.0-only
/* The software PMU: values that run freely on each CPU, and need no counter. */
#include <linux/module.h>
#include <linux/sched/clock.h>
#include <uapi/linux/perf_event.h>

#include "bounds.h"
#include "pmu/software.h"
#include "task/hooks.h"

enum source {
	SOURCE_CLOCK,
	SOURCE_FAULTS,
	SOURCE_SWITCHES,
	SOURCE_ARRIVALS,
	SOURCE_MIGRATIONS,
};

DEFINE_PER_CPU(struct pmuctl_tally, pmuctl_tally);

static enum pmuctl_reason software_encode(const struct pmuctl_pmu *pmu,
					  const struct pmuctl_event *event,
					  enum pmuctl_target target,
					  struct pmuctl_encoding *encoding)
{
	if (event->config1)
		return PMUCTL_REASON_BAD_CONFIG;

	encoding->flags = PMUCTL_ENCODING_MODELESS;
	switch (event->config) {
	case PERF_COUNT_SW_CPU_CLOCK:
	case PERF_COUNT_SW_TASK_CLOCK:
		encoding->config = SOURCE_CLOCK;
		encoding->flags |= PMUCTL_ENCODING_CLOCK;
		encoding->min_period = NSEC_PER_SEC / PMUCTL_MAX_SAMPLE_RATE;
		break;
	case PERF_COUNT_SW_PAGE_FAULTS:
		encoding->config = SOURCE_FAULTS;
		break;
	case PERF_COUNT_SW_CONTEXT_SWITCHES:
		encoding->config = SOURCE_SWITCHES;
		break;
	case PERF_COUNT_SW_CPU_MIGRATIONS:
		/* A task is moved while it is off the CPU and its counters. */
		encoding->config = target == PMUCTL_TARGET_TASKS ?
				   SOURCE_ARRIVALS : SOURCE_MIGRATIONS;
		break;
	default:
		return PMUCTL_REASON_NO_EVENT;
	}
	return PMUCTL_REASON_NONE;
}

static u64 software_read(struct pmuctl_pmu *pmu, unsigned int counter,
			 const struct pmuctl_encoding *encoding)
{
	struct pmuctl_tally *tally = this_cpu_ptr(&pmuctl_tally);

	switch (encoding->config) {
	case SOURCE_FAULTS:
		return tally->fault_offset +
		       pmuctl_task_faults(tally->incoming ?: current);
	case SOURCE_SWITCHES:
		return tally->switches;
	case SOURCE_ARRIVALS:
		return tally->arrivals;
	case SOURCE_MIGRATIONS:
		return atomic64_read(&tally->migrations);
	default:
		return local_clock();
	}
}

unsigned long pmuctl_software_hooks(const struct pmuctl_encoding *encoding)
{
	switch (encoding->config) {
	case SOURCE_CLOCK:
		return 0;
	case SOURCE_MIGRATIONS:
		return BIT(PMUCTL_HOOK_MIGRATE);
	default:
		return BIT(PMUCTL_HOOK_SWITCH);
	}
}

static const struct pmuctl_pmu_ops software_ops = {
	.encode	= software_encode,
	.read	= software_read,
};

struct pmuctl_pmu pmuctl_software_pmu = {
	.version = PMUCTL_DRIVER_VERSION,
	.flags	 = PMUCTL_PMU_SOFTWARE,
	.name	 = "software",
	.owner	 = THIS_MODULE,
	.ops	 = &software_ops,
	.cpus	 = cpu_possible_mask,
	.scope	 = PMUCTL_SCOPE_CPU,
};

int pmuctl_software_init(void)
{
	return pmuctl_pmu_register(&pmuctl_software_pmu);
}

void pmuctl_software_exit(void)
{
	pmuctl_pmu_unregister(&pmuctl_software_pmu);
}
