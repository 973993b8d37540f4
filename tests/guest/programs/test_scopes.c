// SPDX-License-Identifier: GPL-2.0-only
/*
 * The example driver, on two packages of two CPUs. It counts time, so a count
 * lies between two readings of the clock, however slow the host is.
 */
#include <stdio.h>
#include <time.h>

#include "machine.h"

#define GUEST_CPUS	4
#define ALL_CPUS	0xf
#define NR_COUNTERS	4
#define MOMENT_US	100000
#define WRAP_US		4300000

static const uint64_t ticks[] = { 1, 1000, 1000000 };

struct run {
	struct pmuctl_monitor *monitor;
	uint64_t before_start, after_start;
};

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static struct run start_events(uint32_t pmu, uint8_t cpus, uint32_t nr)
{
	struct pmuctl_event events[2 * NR_COUNTERS] = {};
	struct pmuctl_config config = config_for(events, nr);
	struct run run;

	for (uint32_t i = 0; i < nr; i++)
		events[i] = example_event(pmu, ticks[i % ARRAY_SIZE(ticks)]);
	config.target = PMUCTL_TARGET_CPUS;
	config.cpus = (uintptr_t)&cpus;
	config.cpus_size = sizeof(cpus);
	run.monitor = configure(&config);
	run.before_start = now();
	assert_int_equal(pmuctl_start(run.monitor), 0);
	run.after_start = now();
	return run;
}

static struct run start(uint32_t pmu, uint8_t cpus)
{
	return start_events(pmu, cpus, ARRAY_SIZE(ticks));
}

/* That so many domains have counted all the time. */
static void finish(const struct run *run, uint64_t nr_domains)
{
	uint64_t least = now() - run->after_start, most;

	assert_int_equal(pmuctl_stop(run->monitor), 0);
	most = now() - run->before_start;
	for (uint32_t i = 0; i < ARRAY_SIZE(ticks); i++) {
		struct pmuctl_value value = value_of(run->monitor, i);

		assert_int_equal(value.state, PMUCTL_STATE_EXACT);
		assert_in_range(value.count, nr_domains * (least / ticks[i]),
				nr_domains * (most / ticks[i] + 1));
	}
	close_monitor(run->monitor);
}

/* By the kernel's topology. Where that has no dies, a package is one. */
static unsigned int siblings_of(const char *level, int cpu)
{
	char text[96];
	FILE *file;

	snprintf(text, sizeof(text), "/sys/devices/system/cpu/cpu%d/topology/%s_cpus", cpu, level);
	file = fopen(text, "r");
	if (!file)
		return cpu < GUEST_CPUS / 2 ? 0x3 : 0xc;
	assert_non_null(fgets(text, sizeof(text), file));
	fclose(file);
	return strtoul(text, NULL, 16);
}

static uint64_t count_domains(const char *level, unsigned int cpus)
{
	uint64_t nr = 0;

	for (; cpus; nr++)
		cpus &= ~siblings_of(level, __builtin_ctz(cpus));
	return nr;
}

static void expect_domains(uint32_t pmu, uint8_t cpus, uint64_t nr)
{
	struct run run = start(pmu, cpus);

	usleep(MOMENT_US);
	finish(&run, nr);
}

static void each_domain_counts_once_whichever_cpus_are_named(void **state)
{
	static const char *const levels[] = { "core", "cluster", "die", "package" };
	static const uint8_t sets[] = { ALL_CPUS, 0x3, 0x6, 0x8 };
	uint32_t pmu;

	assert_int_equal(count_domains("package", ALL_CPUS), 2);
	for (size_t level = 0; level < ARRAY_SIZE(levels); level++) {
		pmu = load_example(levels[level]);
		for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
			expect_domains(pmu, sets[i], count_domains(levels[level], sets[i]));
	}
	pmu = load_example("cpu");
	for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
		expect_domains(pmu, sets[i], __builtin_popcount(sets[i]));
	pmu = load_example("system");
	for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
		expect_domains(pmu, sets[i], 1);
}

static void take_each_offline_in_turn(void)
{
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++) {
		if (!can_go_offline(cpu))
			continue;
		set_online(cpu, false);
		usleep(MOMENT_US);
		set_online(cpu, true);
	}
}

static void a_domain_loses_nothing_with_any_of_its_cpus(void **state)
{
	uint32_t pmu = load_example("package");
	struct run run = start(pmu, ALL_CPUS);

	take_each_offline_in_turn();
	finish(&run, 2);

	run = start(load_example("system"), 0x4);
	take_each_offline_in_turn();
	finish(&run, 1);
}

/* CPU 2 was its first, the only one named, and the one that started it. */
static void a_wrap_is_seen_after_the_first_cpu_has_gone(void **state)
{
	struct run run;

	pin_to(2);
	run = start(load_example("package"), 0x4);
	pin_to(0);
	set_online(2, false);
	usleep(WRAP_US);
	finish(&run, 1);
}

static void await_progress(struct pmuctl_monitor *monitor, uint32_t index)
{
	uint64_t before = value_of(monitor, index).count;

	for (int i = 0; value_of(monitor, index).count == before; i++) {
		assert_true(i < 10000);
		usleep(1000);
	}
}

static void turns_go_on_after_either_cpu_has_gone(void **state)
{
	uint32_t pmu = load_example("package");

	for (int cpu = 2; cpu < GUEST_CPUS; cpu++) {
		struct run run;

		pin_to(cpu);
		run = start_events(pmu, 0xc, 2 * NR_COUNTERS);
		pin_to(0);
		set_online(cpu, false);
		for (uint32_t i = 0; i < 2 * NR_COUNTERS; i++) {
			await_progress(run.monitor, i);
			assert_int_equal(value_of(run.monitor, i).state, PMUCTL_STATE_SCALED);
		}
		close_monitor(run.monitor);
		set_online(cpu, true);
	}
}

static void a_domain_that_goes_whole_keeps_its_count_and_says_so(void **state)
{
	struct run run = start(load_example("package"), 0xc);
	uint64_t least, kept;

	usleep(MOMENT_US);
	set_online(2, false);
	least = now() - run.after_start;
	set_online(3, false);
	kept = value_of(run.monitor, 0).count;
	assert_in_range(kept, least, now() - run.before_start);
	usleep(MOMENT_US);
	assert_int_equal(value_of(run.monitor, 0).count, kept);

	set_online(3, true);
	await_progress(run.monitor, 0);
	assert_in_range(value_of(run.monitor, 0).count, kept,
			now() - run.before_start - MOMENT_US * 1000ULL);
	assert_int_equal(value_of(run.monitor, 0).state, PMUCTL_STATE_INCOMPLETE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		MACHINE_TEST(each_domain_counts_once_whichever_cpus_are_named),
		MACHINE_TEST(a_domain_loses_nothing_with_any_of_its_cpus),
		MACHINE_TEST(a_wrap_is_seen_after_the_first_cpu_has_gone),
		MACHINE_TEST(turns_go_on_after_either_cpu_has_gone),
		MACHINE_TEST(a_domain_that_goes_whole_keeps_its_count_and_says_so),
	};

	return RUN_TESTS(tests);
}
