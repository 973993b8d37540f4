// SPDX-License-Identifier: GPL-2.0-only
/* The library's calls for some CPUs, by IPI and by affinity. It needs two CPUs. */
#include <sched.h>

#include "support.h"

static const uint8_t cpu_0 = 1 << 0, cpu_1 = 1 << 1, cpu_7 = 1 << 7;

static struct pmuctl_value read_cpus(struct pmuctl_monitor *monitor, const uint8_t *cpus)
{
	struct pmuctl_value value;

	assert_int_equal(pmuctl_read_cpus(monitor, cpus, 1, PMUCTL_ROWS_TOTAL, &value, 1,
					  sizeof(value)), 1);
	return value;
}

/* Returns the IPIs that it took. */
static uint64_t use_each_call(uint32_t options)
{
	const struct pmuctl_event event = HARDWARE(CPU_CYCLES);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor;
	uint64_t before, first, stopped;

	config.target = PMUCTL_TARGET_CPUS;
	monitor = configure(&config);
	assert_int_equal(pmuctl_set_options(monitor, options), 0);
	pin_to(0);
	before = statistic("cpus", "ipis", NULL);

	assert_int_equal(pmuctl_start_cpus(monitor, &cpu_1, 1), 0);
	assert_int_equal(read_cpus(monitor, &cpu_0).state, PMUCTL_STATE_NEVER_SCHEDULED);
	first = read_cpus(monitor, &cpu_1).count;
	assert_true(read_cpus(monitor, NULL).count > first);

	assert_int_equal(pmuctl_start(monitor), 0);
	assert_int_equal(pmuctl_stop_cpus(monitor, &cpu_1, 1), 0);
	stopped = read_cpus(monitor, &cpu_1).count;
	first = read_cpus(monitor, &cpu_0).count;
	assert_true(read_cpus(monitor, &cpu_0).count > first);

	assert_int_equal(pmuctl_stop(monitor), 0);
	assert_int_equal(pmuctl_reset_cpus(monitor, &cpu_0, 1), 0);
	assert_int_equal(read_cpus(monitor, NULL).count, stopped);
	assert_int_equal(pmuctl_start_cpus(monitor, &cpu_7, 1), -ENXIO);
	assert_int_equal(sched_getcpu(), 0);
	return statistic("cpus", "ipis", NULL) - before;
}

static void calls_act_on_the_selected_cpus(void **state)
{
	assert_true(use_each_call(0) > 0);
}

static void by_affinity_they_send_no_ipi(void **state)
{
	assert_int_equal(use_each_call(PMUCTL_OPTION_AFFINITY), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(calls_act_on_the_selected_cpus),
		TEST(by_affinity_they_send_no_ipi),
	};

	return RUN_TESTS(tests);
}
