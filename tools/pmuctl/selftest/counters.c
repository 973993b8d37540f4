// SPDX-License-Identifier: GPL-2.0-only
/* Has each counter in turn count a loop. */
#include <inttypes.h>
#include <linux/perf_event.h>

#include <libpmuctl/meter.h>

#include "selftest/checks.h"
#include "selftest/gauge.h"
#include "selftest/loop.h"
#include "util/memory.h"

#define NR_COUNTERS	64
#define TWIN_TOLERANCE	0.02

static const struct yardstick yardsticks[] = {
	{ "instructions", { PMUCTL_TYPE_HARDWARE, 0, PERF_COUNT_HW_INSTRUCTIONS }, 0.001, true },
	{ "cycles", { PMUCTL_TYPE_HARDWARE, 0, PERF_COUNT_HW_CPU_CYCLES }, 0.5 },
	{ "ref-cycles", { PMUCTL_TYPE_HARDWARE, 0, PERF_COUNT_HW_REF_CPU_CYCLES }, 0.5 },
#ifdef __x86_64__
	{ "slots", { PMUCTL_TYPE_RAW, 0, 0x400 }, 0.5 },
#endif
};

bool find_yardstick(const struct subject *subject, uint64_t counters, struct yardstick *found)
{
	for (size_t i = 0; i < ARRAY_SIZE(yardsticks); i++) {
		*found = yardsticks[i];
		found->event.pmu = subject->pmu.id;
		found->event.counters = counters;
		/* The code means "slots" only on a fixed counter. */
		if (found->event.type == PMUCTL_TYPE_RAW && !(counters >> 32))
			continue;
		if (!device_check_event(subject->device, found->event))
			return true;
	}
	return false;
}

struct comparison {
	const char *against;
	double tolerance;
	uint64_t count;
	uint64_t wanted;
};

/* A second run is twice as long. The difference leaves the calls out. */
static struct comparison compare_runs(struct gauge *gauge, const struct yardstick *yardstick)
{
	uint64_t once = gauge_count_loop(gauge, LOOP_TURNS);
	uint64_t twice = gauge_count_loop(gauge, 2 * LOOP_TURNS);

	return (struct comparison){
		yardstick->is_known ? "by arithmetic" : "in a run as long", yardstick->tolerance,
		twice > once ? twice - once : 0,
		yardstick->is_known ? LOOP_TURNS * LOOP_INSTRUCTIONS : once,
	};
}

static struct comparison compare_twins(struct gauge *gauge)
{
	uint64_t counts[2];

	gauge_start(gauge);
	loop_here(LOOP_TURNS);
	gauge_stop(gauge, counts);
	return (struct comparison){ "on another counter", TWIN_TOLERANCE, counts[0], counts[1] };
}

static void check_count(const struct subject *subject, const char *check,
			const struct yardstick *yardstick)
{
	struct pmuctl_event twins[] = { yardstick->event, yardstick->event };
	struct comparison found;
	bool has_twin, agrees;
	struct gauge gauge;
	int nr_tries = 0;

	twins[1].counters = ~twins[0].counters;
	has_twin = !yardstick->is_known && twins->type != PMUCTL_TYPE_RAW &&
		   gauge_try_open(&gauge, twins, 2);
	if (!has_twin)
		gauge_open(&gauge, twins, 1);
	do {
		found = has_twin ? compare_twins(&gauge) : compare_runs(&gauge, yardstick);
		agrees = is_near((double)found.count, (double)found.wanted, found.tolerance);
	} while (!agrees && ++nr_tries < NR_TRIES);

	if (gauge.flaw)
		findings_add(subject->findings, FAILED, check, "its value is %s",
			     pmuctl_state_text(gauge.flaw));
	else
		findings_add(subject->findings, agrees ? PASSED : FAILED, check,
			     "%" PRIu64 " %s; %" PRIu64 " %s", found.count, yardstick->name,
			     found.wanted, found.against);
	gauge_close(&gauge);
}

void check_counters(const struct subject *subject)
{
	unsigned int nr_left = subject->pmu.nr_general + subject->pmu.nr_fixed;
	struct yardstick yardstick;
	char check[32];

	if (subject->pmu.nr_dead)
		findings_add(subject->findings, FAILED, "counters",
			     "%u did not move when the module tried them; dmesg names them",
			     subject->pmu.nr_dead);
	for (unsigned int counter = 0; counter < NR_COUNTERS; counter++) {
		if (!find_yardstick(subject, 1ULL << counter, &yardstick))
			continue;
		nr_left--;
		snprintf(check, sizeof(check), "counter %u", counter);
		check_count(subject, check, &yardstick);
		snprintf(check, sizeof(check), "overflow %u", counter);
		if (subject->pmu.flags & PMUCTL_PMU_INTERRUPTS)
			check_overflow(subject, check, yardstick);
	}
	if (nr_left)
		findings_add(subject->findings, SKIPPED, "counters",
			     "%u have no event whose count a loop can predict", nr_left);
}
