// SPDX-License-Identifier: GPL-2.0-only
/* Whom an operation disturbs. It needs two packages of four CPUs. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "machine.h"

#define ALL_CPUS	8
#define NR_EVENTS	700
#define NR_QUIET	5
#define MOST_TRIALS	200
#define CGROUP		"/sys/fs/cgroup/ipis"

typedef int (*call_t)(struct pmuctl_monitor *monitor);

static struct pmuctl_event events[NR_EVENTS];
static struct pmuctl_value values[NR_EVENTS];

/* The kernel's own count, over all CPUs. */
static uint64_t function_calls(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	char line[256] = {}, *at;
	uint64_t sum = 0;

	assert_non_null(file);
	while (!strstr(line, "Function call interrupts"))
		assert_non_null(fgets(line, sizeof(line), file));
	fclose(file);
	at = strchr(line, ':') + 1;
	for (int i = 0; i < ALL_CPUS; i++)
		sum += strtoull(at, &at, 10);
	return sum;
}

static int read_all(struct pmuctl_monitor *monitor)
{
	return pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, values, NR_EVENTS,
				  sizeof(*values)) != 1;
}

/*
 * The module's own count must be right each time. The kernel's takes in whatever else
 * goes on, such as wake-ups, so trials go on until some have been quiet.
 */
static void expect_ipis(struct pmuctl_monitor *monitor, call_t prepare, call_t act, uint64_t wanted)
{
	for (int nr_quiet = 0, i = 0; nr_quiet < NR_QUIET; i++) {
		uint64_t ours, kernels;

		assert_true(i < MOST_TRIALS);
		assert_int_equal(prepare(monitor), 0);
		ours = statistic("cpus", "ipis", NULL);
		kernels = function_calls();
		assert_int_equal(act(monitor), 0);
		nr_quiet += function_calls() - kernels == wanted;
		assert_int_equal(statistic("cpus", "ipis", NULL) - ours, wanted);
	}
}

static void expect_ipis_per_call(struct pmuctl_monitor *monitor, uint64_t wanted)
{
	expect_ipis(monitor, pmuctl_stop, pmuctl_start, wanted);
	expect_ipis(monitor, pmuctl_start, read_all, wanted);
	expect_ipis(monitor, pmuctl_start, pmuctl_stop, wanted);
}

/* It counts microseconds. */
static struct pmuctl_event package_event(void)
{
	return example_event(load_example("package"), 1000);
}

static struct pmuctl_config on_cpus(uint32_t nr_events, const uint8_t *cpus)
{
	struct pmuctl_config config = config_for(events, nr_events);

	config.target = PMUCTL_TARGET_CPUS;
	config.cpus = (uintptr_t)cpus;
	config.cpus_size = cpus ? 1 : 0;
	/* Eight emulated CPUs that take turns by the millisecond do little else. */
	config.rotation_us = 1000000;
	return config;
}

/* Of the core, the software and the package's PMU. */
static struct pmuctl_config many_events(void)
{
	const struct pmuctl_event kinds[] = {
		HARDWARE(CPU_CYCLES), SOFTWARE(CPU_CLOCK), package_event()
	};

	for (size_t i = 0; i < NR_EVENTS; i++)
		events[i] = kinds[i % ARRAY_SIZE(kinds)];
	events[0].flags = PMUCTL_EVENT_PINNED;
	return on_cpus(NR_EVENTS, NULL);
}

static int configure_another(struct pmuctl_monitor *unused)
{
	struct pmuctl_config config = on_cpus(3, NULL);

	close_monitor(configure(&config));
	return 0;
}

static void seven_hundred_events_take_one_ipi_per_other_cpu(void **state)
{
	struct pmuctl_config config = many_events();
	struct pmuctl_monitor *monitor = configure(&config);

	pin_to(2);
	expect_ipis_per_call(monitor, ALL_CPUS - 1);
	expect_ipis(monitor, pmuctl_start, pmuctl_start, 0);
	expect_ipis(monitor, pmuctl_stop, read_all, 0);
	expect_ipis(monitor, pmuctl_stop, configure_another, 0);
	for (int i = 0; i < 3; i++)
		assert_true(values[i].count > 0);
}

static int read_two_cpus(struct pmuctl_monitor *monitor)
{
	const uint8_t cpus = 0x06;

	return pmuctl_read_cpus(monitor, &cpus, 1, PMUCTL_ROWS_TOTAL, values, NR_EVENTS,
				sizeof(*values)) != 1;
}

static void a_limited_read_disturbs_only_its_cpus(void **state)
{
	struct pmuctl_config config = many_events();

	pin_to(2);
	expect_ipis(configure(&config), pmuctl_start, read_two_cpus, 1);
}

static void a_task_costs_an_ipi_only_while_it_runs(void **state)
{
	struct pmuctl_config config = config_for(events, 1);
	struct pmuctl_monitor *monitor;
	pid_t child;

	pin_to(5);
	child = fork_spinner(UINT64_MAX);
	pin_to(0);
	events[0] = HARDWARE(CPU_CYCLES);
	monitor = configure(&config);
	attach(monitor, child, 0);
	expect_ipis_per_call(monitor, 0);

	pmuctl_start(monitor);
	kill(child, SIGCONT);
	while (!value_of(monitor, 0).count)
		;
	/* So that nothing takes its CPU from it. */
	write_file("/proc/sys/kernel/sched_rt_runtime_us", "-1");
	assert_int_equal(sched_setscheduler(child, SCHED_FIFO, &(struct sched_param){ 1 }), 0);
	expect_ipis_per_call(monitor, 1);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

static void expect_package_reads(struct pmuctl_monitor *monitor)
{
	pin_to(6);
	expect_ipis_per_call(monitor, 0);
	pin_to(1);
	expect_ipis_per_call(monitor, 1);
}

static void a_package_is_read_from_inside_with_no_ipi(void **state)
{
	const uint8_t cpus = 1 << 4;
	struct pmuctl_config config = on_cpus(1, &cpus);
	struct pmuctl_monitor *monitor;
	struct pmuctl_value value;

	events[0] = package_event();
	monitor = configure(&config);
	expect_package_reads(monitor);

	/* Its timer is then on that CPU too. */
	pin_to(4);
	pmuctl_start(monitor);
	pin_to(0);
	set_online(4, false);
	expect_package_reads(monitor);
	set_online(4, true);

	value = value_of(monitor, 0);
	assert_int_equal(value.state, PMUCTL_STATE_EXACT);
	assert_near(value.count, value.time_enabled / 1000, value.time_enabled / 20000);
}

/* Returns the calls that the switches to and from a task of the cgroup bring to that driver. */
static uint64_t calls_in_switches(const char *pmu)
{
	uint64_t before = statistic("pmus", "calls", pmu);
	pid_t child = fork();

	if (!child) {
		write_file(CGROUP "/cgroup.procs", "0");
		for (int i = 0; i < 20; i++)
			usleep(1000);
		_exit(0);
	}
	waitpid(child, NULL, 0);
	return statistic("pmus", "calls", pmu) - before;
}

static void a_cgroup_switch_touches_only_the_pmus_of_cgroup_events(void **state)
{
	struct pmuctl_config config = on_cpus(2, NULL);
	struct pmuctl_monitor *monitor;

	assert_return_code(mkdir(CGROUP, 0700), errno);
	events[0] = SOFTWARE(CPU_CLOCK);
	events[1] = HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_CGROUP,
			     .cgroup_fd = open(CGROUP, O_RDONLY));
	monitor = configure(&config);
	pmuctl_start(monitor);
	assert_int_equal(calls_in_switches("software"), 0);
	assert_true(calls_in_switches(NULL) >= 40);
	assert_true(value_of(monitor, 1).count > 0);
	assert_return_code(rmdir(CGROUP), errno);
}

static void toggling_a_core_event_makes_no_call_to_the_package(void **state)
{
	struct pmuctl_config config = on_cpus(100, NULL);
	struct pmuctl_monitor *core;
	uint64_t before, package;

	events[0] = package_event();
	for (int i = 1; i < 100; i++)
		events[i] = events[0];
	config.rotation_us = 60000000;
	pmuctl_start(configure(&config));
	events[0] = HARDWARE(CPU_CYCLES);
	config = on_cpus(1, NULL);
	core = configure(&config);

	/* A toggle may meet one of the package's polls, which come once a second. */
	for (int nr_quiet = 0, i = 0; nr_quiet < NR_QUIET; i++) {
		assert_true(i < MOST_TRIALS);
		before = statistic("pmus", "calls", NULL);
		package = statistic("pmus", "calls", "example");
		pmuctl_start(core);
		pmuctl_stop(core);
		nr_quiet += statistic("pmus", "calls", "example") == package;
		assert_true(statistic("pmus", "calls", NULL) >= before + 2ULL * ALL_CPUS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		MACHINE_TEST(seven_hundred_events_take_one_ipi_per_other_cpu),
		MACHINE_TEST(a_limited_read_disturbs_only_its_cpus),
		MACHINE_TEST(a_task_costs_an_ipi_only_while_it_runs),
		MACHINE_TEST(a_package_is_read_from_inside_with_no_ipi),
		MACHINE_TEST(a_cgroup_switch_touches_only_the_pmus_of_cgroup_events),
		MACHINE_TEST(toggling_a_core_event_makes_no_call_to_the_package),
	};

	return RUN_TESTS(tests);
}
