// SPDX-License-Identifier: GPL-2.0-only
/* Each limit is reached, and then passed. Two CPUs. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "access/users.h"

#define LIMIT_TEST(name) cmocka_unit_test_teardown(name, restore_limits)

#define MIB		(1UL << 20)
#define MONITORS	"/sys/module/pmuctl/parameters/user_monitors"
#define MEMORY		"/sys/module/pmuctl/parameters/user_memory_mib"
#define CGROUPS		"/sys/fs/cgroup"
#define CGROUP		CGROUPS "/limits"
#define CPU1_ONLINE	"/sys/devices/system/cpu/cpu1/online"

static struct pmuctl_event clocks[16384];
static struct pmuctl_config config;

static struct pmuctl_info get_info(void)
{
	struct pmuctl_info info = { sizeof(info) };
	struct pmuctl_monitor *monitor = open_monitor();

	assert_int_equal(pmuctl_get_info(monitor, &info), 0);
	close_monitor(monitor);
	return info;
}

static void ask_for(uint32_t nr_events, uint64_t period)
{
	for (size_t i = 0; i < nr_events; i++)
		clocks[i] = SOFTWARE(TASK_CLOCK, .period = period,
				     .flags = period ? PMUCTL_EVENT_NO_KERNEL : 0);
	config = config_for(clocks, nr_events);
	config.ring_pages = period ? 1 : 0;
}

/* It stays open for as long as the process. */
static int add_monitor(struct pmuctl_monitor **monitor)
{
	assert_int_equal(pmuctl_open(monitor), 0);
	return pmuctl_configure(*monitor, &config);
}

static void check_defaults(void)
{
	struct pmuctl_info info = get_info();
	struct rlimit locked;
	struct sysinfo system;

	assert_return_code(sysinfo(&system), errno);
	assert_return_code(getrlimit(RLIMIT_MEMLOCK, &locked), errno);
	assert_true(info.max_events >= 4096 && info.max_cpus >= 8192 && info.max_tasks >= 100000);
	assert_int_equal(info.max_monitors, 16384);
	assert_int_equal(info.max_memory, system.totalram * system.mem_unit / 16);
	assert_int_equal(info.max_ring_memory, 2 * (MIB / 2 + PAGE) + locked.rlim_cur);
}

static void info_has_the_limits(void **state)
{
	as(USER(ALICE), check_defaults);
	assert_int_equal(get_info().max_monitors, UINT32_MAX);
}

static void use_every_event(void)
{
	struct pmuctl_monitor *monitor = open_monitor();

	ask_for(get_info().max_events, 0);
	config.nr_events++;
	assert_refusal(pmuctl_configure(monitor, &config), config.refusal, ERANGE, EVENT_LIMIT);
	assert_int_equal(config.refusal.detail, --config.nr_events);
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static void the_most_events_fit_the_default_quota(void **state)
{
	as(USER(ALICE), use_every_event);
}

static void a_set_can_name_every_cpu_that_there_may_be(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	uint8_t cpus[2048] = { 1, [2047] = 0x80 };

	assert_int_equal(get_info().max_cpus, 8 * sizeof(cpus));
	ask_for(1, 0);
	config.cpus = (uintptr_t)cpus;
	config.cpus_size = sizeof(cpus);
	assert_refusal(pmuctl_configure(monitor, &config), config.refusal, ENXIO, BAD_CPU);
	assert_int_equal(config.refusal.detail, 16383);
	cpus[2047] = 0;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static void too_many_tasks_are_refused_unread(void **state)
{
	struct pmuctl_attach request = {
		sizeof(request), .nr_tasks = get_info().max_tasks + 1, sizeof(struct pmuctl_task)
	};
	int fd = pmuctl_fd(count_faults(0));

	assert_refusal(ioctl(fd, PMUCTL_IOC_ATTACH, &request) ? -errno : 0, request.refusal,
		       ERANGE, TASK_LIMIT);
	assert_int_equal(request.refusal.detail, --request.nr_tasks);
	assert_int_equal(ioctl(fd, PMUCTL_IOC_ATTACH, &request) ? errno : 0, EFAULT);
}

static void crowd_a_task(void)
{
	uint32_t most = get_info().max_task_monitors;
	struct pmuctl_refusal refusal;
	struct pmuctl_monitor *monitor = NULL;

	ask_for(1, 0);
	for (uint32_t i = 0; i < most; i++) {
		assert_int_equal(add_monitor(&monitor), 0);
		attach(monitor, 0, 0);
	}
	assert_refusal(pmuctl_attach_tasks(count_faults(0), &(pid_t){ 0 }, 1, 0, &refusal), refusal,
		       ERANGE, CROWDED_TASK);
	assert_int_equal(refusal.detail, most);
	pmuctl_close(monitor);
	attach(count_faults(0), 0, 0);
}

static void a_task_takes_only_so_many_unprivileged_monitors(void **state)
{
	as(USER(ALICE), crowd_a_task);
}

static void have_three(void)
{
	struct pmuctl_monitor *monitor;

	ask_for(1, 0);
	for (int i = 0; i < 3; i++)
		assert_int_equal(add_monitor(&monitor), 0);
}

static void have_none(void)
{
	struct pmuctl_monitor *monitor;

	ask_for(1, 0);
	assert_refusal(add_monitor(&monitor), config.refusal, EDQUOT, MONITOR_LIMIT);
	assert_int_equal(config.refusal.detail, 3);
	assert_int_equal(get_info().max_monitors, 3);
}

static void have_three_as_alice(void)
{
	become(USER(ALICE));
	have_three();
}

static void a_user_has_only_so_many_monitors(void **state)
{
	pid_t holder;

	write_file(MONITORS, "3");
	holder = fork_stopped(have_three_as_alice, NULL);
	as(USER(ALICE), have_none);
	as(USER(ALICE, CAP(PERFMON)), have_none);
	as(USER(ALICE, CAP(SYS_RESOURCE)), have_three);
	as(USER(BOB), have_three);
	release_and_reap(holder);
	as(USER(ALICE), have_three);
}

static void make_namespace_as_alice(void)
{
	become(USER(ALICE));
	assert_return_code(unshare(CLONE_NEWUSER), errno);
}

static void have_none_under_another_id(void)
{
	assert_return_code(setuid(1), errno);
	have_none();
}

static void the_ids_of_a_namespace_share_its_makers_quota(void **state)
{
	char path[32];
	pid_t child;

	write_file(MONITORS, "3");
	fork_stopped(have_three_as_alice, NULL);
	child = fork_stopped(make_namespace_as_alice, have_none_under_another_id);
	snprintf(path, sizeof(path), "/proc/%d/uid_map", child);
	write_file(path, "0 100000 2");
	kill(child, SIGCONT);
	expect_success(child);
}

static void fill_rings(void)
{
	uint64_t most = get_info().max_ring_memory, each = PAGE * (1 + 64) * 2;
	struct pmuctl_monitor *monitor, *last = NULL;

	ask_for(1, 1000000);
	config.ring_pages = 64;
	for (uint64_t i = 0; i < most / each; i++)
		assert_int_equal(add_monitor(&last), 0);
	assert_refusal(add_monitor(&monitor), config.refusal, ENOMEM, RING_MEMORY);
	assert_int_equal(config.refusal.detail, most);
	pmuctl_close(last);
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static void rings_fit_up_to_the_stated_limit(void **state)
{
	as(USER(ALICE), fill_rings);
}

static void enter_cgroup(const char *most)
{
	write_file(CGROUPS "/cgroup.subtree_control", "+memory");
	assert_return_code(mkdir(CGROUP, 0755), errno);
	write_file(CGROUP "/memory.max", most);
	write_file(CGROUP "/cgroup.procs", "0");
}

static uint64_t memory_charged(void)
{
	int file = open(CGROUP "/memory.current", O_RDONLY);
	char text[32] = {};

	assert_true(read(file, text, sizeof(text) - 1) > 0);
	close(file);
	return strtoull(text, NULL, 10);
}

static void fill_memory(void)
{
	uint64_t before = memory_charged(), most = get_info().max_memory;
	struct pmuctl_monitor *monitor;
	int err;

	while (!(err = add_monitor(&monitor)))
		;
	assert_refusal(err, config.refusal, EDQUOT, MEMORY_LIMIT);
	assert_int_equal(config.refusal.detail, most);
	assert_in_range(memory_charged() - before, most / 16, most);
}

static void memory_is_charged_and_stays_within_the_quota(void **state)
{
	const uint32_t sizes[] = { 1, 33, 1100 };

	write_file(MEMORY, "16");
	enter_cgroup("max");
	for (size_t i = 0; i < 2 * ARRAY_SIZE(sizes); i++) {
		ask_for(sizes[i / 2], i % 2 ? 1000000 : 0);
		config.flags = i % 2 ? 0 : PMUCTL_CONFIG_BY_TASK;
		/* Rings have their own limit, so the least of them must not come to much. */
		if (i != 1)
			as(USER(ALICE, CAP(IPC_LOCK)), fill_memory);
		/* Until the closed monitors are freed. */
		for (int tries = 0; memory_charged() > 2 * MIB && tries < 200; tries++)
			usleep(50000);
	}
}

static void outgrow_the_rows(void)
{
	static struct pmuctl_value values[1000];
	struct pmuctl_monitor *monitor;

	/* Each row takes 32 KiB. */
	ask_for(ARRAY_SIZE(values), 0);
	config.flags = PMUCTL_CONFIG_BY_TASK;
	monitor = watch_self(config, PMUCTL_TASK_INHERIT);
	for (int i = 0; i < 128; i++) {
		pid_t child = fork();

		if (!child)
			_exit(0);
		expect_success(child);
	}
	assert_in_range(pmuctl_read_tasks(monitor, NULL, 0, 0), 32, 127);
	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, values, ARRAY_SIZE(values),
					    sizeof(*values)), 1);
	assert_int_equal(values[0].state, PMUCTL_STATE_INCOMPLETE);
	assert_attach_refused(monitor, fork_stopped(NULL, NULL), EDQUOT, MEMORY_LIMIT);
}

static void forks_go_ahead_when_their_rows_exceed_the_quota(void **state)
{
	write_file(MEMORY, "4");
	as(USER(ALICE), outgrow_the_rows);
}

static void *idle(void *unused)
{
	pause();
	return NULL;
}

static void attach_most_of_the_quota(void)
{
	struct pmuctl_monitor *monitor;
	pthread_t thread;

	/* Their rows take 9.4 MiB. */
	for (int i = 1; i < 300; i++)
		assert_int_equal(pthread_create(&thread, NULL, idle, NULL), 0);
	ask_for(1000, 0);
	config.flags = PMUCTL_CONFIG_BY_TASK;
	monitor = configure(&config);
	attach(monitor, 0, PMUCTL_TASK_PROCESS);
	assert_int_equal(pmuctl_read_tasks(monitor, NULL, 0, 0), 300);
}

static void a_process_needs_quota_for_its_rows_only_once(void **state)
{
	write_file(MEMORY, "16");
	as(USER(ALICE), attach_most_of_the_quota);
}

static void rows_do_not_overrun_the_openers_memory_cgroup(void **state)
{
	struct pmuctl_monitor *monitor;

	enter_cgroup("2M");
	monitor = open_monitor();
	write_file(CGROUPS "/cgroup.procs", "0");
	ask_for(1000, 0);
	config.flags = PMUCTL_CONFIG_BY_TASK;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	attach(monitor, 0, PMUCTL_TASK_INHERIT);
	for (int i = 0; i < 128; i++) {
		pid_t child = fork();

		if (!child)
			_exit(0);
		expect_success(child);
	}
	assert_in_range(pmuctl_read_tasks(monitor, NULL, 0, 0), 32, 2 * MIB / (8 * PAGE));
}

static void configure_in_the_cgroup(void)
{
	struct pmuctl_monitor *monitor;

	write_file(CGROUP "/cgroup.procs", "0");
	add_monitor(&monitor);
}

/* Its samplers take over 10 MiB, and far above memory.high, each 256 KiB costs two seconds. */
static void a_caller_whose_cgroup_stalls_it_does_not_hold_up_hotplug(void **state)
{
	pid_t child;

	ask_for(ARRAY_SIZE(clocks), 1000000);
	child = fork_stopped(NULL, configure_in_the_cgroup);
	enter_cgroup("max");
	write_file(CGROUPS "/cgroup.procs", "0");
	write_file(CGROUP "/memory.high", "8M");
	kill(child, SIGCONT);
	for (int tries = 0; memory_charged() < 8 * MIB + MIB / 2 && tries < 1000; tries++)
		usleep(20000);
	assert_true(memory_charged() > 8 * MIB);

	write_file(CPU1_ONLINE, "0");
	write_file(CPU1_ONLINE, "1");
	assert_in_range(memory_charged(), 8 * MIB, 16 * MIB);
	assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
}

static void a_memory_cgroup_refuses_rings_and_kills_nobody(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();

	enter_cgroup("16M");
	ask_for(1, 1000000);
	config.ring_pages = 16 * MIB / PAGE;
	assert_refusal(pmuctl_configure(monitor, &config), config.refusal, ENOMEM, NO_MEMORY);
	config.ring_pages /= 4;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

/* Or a loop of closes would hold any amount, as their quota is free at once. */
static void a_large_monitor_is_freed_before_its_close_returns(void **state)
{
	struct pmuctl_monitor *monitor;

	enter_cgroup("max");
	ask_for(1, 1000000);
	config.ring_pages = 32 * MIB / PAGE;
	monitor = configure(&config);
	assert_true(memory_charged() >= 64 * MIB);
	close_monitor(monitor);
	assert_in_range(memory_charged(), 0, 4 * MIB);
}

static int restore_limits(void **state)
{
	kill_children(state);
	write_file(MONITORS, "16384");
	write_file(MEMORY, "0");
	write_file(CGROUPS "/cgroup.procs", "0");
	rmdir(CGROUP);
	write_file(CGROUPS "/cgroup.subtree_control", "-memory");
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		LIMIT_TEST(info_has_the_limits),
		LIMIT_TEST(the_most_events_fit_the_default_quota),
		LIMIT_TEST(a_set_can_name_every_cpu_that_there_may_be),
		LIMIT_TEST(too_many_tasks_are_refused_unread),
		LIMIT_TEST(a_task_takes_only_so_many_unprivileged_monitors),
		LIMIT_TEST(a_user_has_only_so_many_monitors),
		LIMIT_TEST(the_ids_of_a_namespace_share_its_makers_quota),
		LIMIT_TEST(rings_fit_up_to_the_stated_limit),
		LIMIT_TEST(memory_is_charged_and_stays_within_the_quota),
		LIMIT_TEST(forks_go_ahead_when_their_rows_exceed_the_quota),
		LIMIT_TEST(a_process_needs_quota_for_its_rows_only_once),
		LIMIT_TEST(rows_do_not_overrun_the_openers_memory_cgroup),
		LIMIT_TEST(a_caller_whose_cgroup_stalls_it_does_not_hold_up_hotplug),
		LIMIT_TEST(a_memory_cgroup_refuses_rings_and_kills_nobody),
		LIMIT_TEST(a_large_monitor_is_freed_before_its_close_returns),
	};

	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 4096, 4096 });
	return RUN_TESTS(tests);
}
