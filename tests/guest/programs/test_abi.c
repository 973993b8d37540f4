// SPDX-License-Identifier: GPL-2.0-only
/* The ABI's rules. A refusal's test spoils one field of a valid request. Two CPUs. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "support.h"

#define PAGE 4096UL
/* No machine has prefetches of the branch predictor. */
#define MISSING(...) ((struct pmuctl_event){ PMUCTL_TYPE_CACHE, .config = 0x205, __VA_ARGS__ })

static struct pmuctl_event events[2];
static struct pmuctl_config config;

static int call(struct pmuctl_monitor *monitor, unsigned long command, void *argument)
{
	return ioctl(pmuctl_fd(monitor), command, argument) < 0 ? errno : 0;
}

static void make_valid(void)
{
	events[0] = SOFTWARE(TASK_CLOCK);
	events[1] = HARDWARE(CPU_CYCLES, .period = 10000000);
	config = config_for(events, ARRAY_SIZE(events));
	config.ring_pages = 1;
}

#define REFUSED(spoil, error, why, at) do {					\
	make_valid();								\
	(void)(spoil);								\
	assert_int_equal(pmuctl_configure(monitor, &config), -(error));		\
	assert_int_equal(config.refusal.reason, PMUCTL_REASON_##why);		\
	assert_int_equal(config.refusal.index, at);				\
} while (0)

static uint32_t nr_holders(struct pmuctl_monitor *monitor)
{
	struct pmuctl_pmu_info pmu = { sizeof(pmu) };

	while (!pmuctl_get_pmu(monitor, &pmu) && !(pmu.flags & PMUCTL_PMU_CORE))
		pmu.id++;
	assert_true(pmu.flags & PMUCTL_PMU_CORE);
	return pmu.nr_monitors;
}

static void bad_requests_are_refused(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	const uint8_t none = 0, third = 4;

	REFUSED(config.flags = 1 << 9, EINVAL, MALFORMED, -1);
	REFUSED(config.target = 0, EINVAL, MALFORMED, -1);
	REFUSED(config.sample_fields = PERF_SAMPLE_RAW, EINVAL, MALFORMED, -1);
	REFUSED(config.nr_events = 0, ERANGE, EVENT_LIMIT, -1);
	REFUSED(config.nr_events = 16385, ERANGE, EVENT_LIMIT, -1);
	REFUSED((config.cpus = (uintptr_t)&none, config.cpus_size = 1), ENXIO, NO_CPUS, -1);
	REFUSED((config.cpus = (uintptr_t)&third, config.cpus_size = 1), ENXIO, BAD_CPU, -1);
	assert_int_equal(config.refusal.detail, 2);
	REFUSED(config.ring_pages = 0, EINVAL, BAD_RING, -1);
	REFUSED(config.ring_pages = 3, EINVAL, BAD_RING, -1);
	REFUSED(config.ring_pages = 1 << 18, ENOMEM, RING_MEMORY, -1);
	REFUSED(config.watermark = PAGE / 2 + 1, EINVAL, BAD_WATERMARK, -1);
	REFUSED(config.reserved = 1, EINVAL, MALFORMED, -1);
	REFUSED(config.rotation_us = 999, ERANGE, BAD_ROTATION, -1);
	assert_int_equal(config.refusal.detail, 1000);
	REFUSED(config.rotation_us = 60000001, ERANGE, BAD_ROTATION, -1);
	REFUSED(config.events = 8, EFAULT, NONE, -1);
	REFUSED(config.cpus_size = 8, EINVAL, MALFORMED, -1);
	REFUSED(config.event_size--, EINVAL, NONE, -1);

	/* Nothing is left held, and the monitor is as good as new. */
	assert_int_equal(nr_holders(monitor), 0);
	make_valid();
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	REFUSED(0, EALREADY, CONFIGURED, -1);
}

static void bad_events_are_refused(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();

	REFUSED(events[1].type = 2, EINVAL, MALFORMED, 1);
	REFUSED(events[1].cgroup_fd = 1, EINVAL, MALFORMED, 1);
	REFUSED(events[1].flags = 1 << 20, EINVAL, MALFORMED, 1);
	REFUSED(events[0].flags = PMUCTL_EVENT_GROUPED, EINVAL, MALFORMED, 0);
	REFUSED(events[1].pmu = 999, ENODEV, NO_PMU, 1);
	REFUSED(events[1] = MISSING(), ENOENT, NO_EVENT, 1);
	REFUSED(events[0].config = PERF_COUNT_SW_DUMMY, ENOENT, NO_EVENT, 0);
	REFUSED(events[1].config1 = 1, EINVAL, BAD_CONFIG, 1);
	REFUSED(events[1].flags = PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_KERNEL,
		EOPNOTSUPP, BAD_MODE, 1);
	REFUSED(events[0].flags = PMUCTL_EVENT_NO_USER, EOPNOTSUPP, BAD_MODE, 0);
	REFUSED(events[0] = SOFTWARE(PAGE_FAULTS, .period = 1), EOPNOTSUPP, NO_SAMPLING, 0);
	REFUSED(events[0].period = 9999, ERANGE, SHORT_PERIOD, 0);
	REFUSED(events[1].period = UINT64_MAX, ERANGE, LONG_PERIOD, 1);
	REFUSED(events[0].flags = PMUCTL_EVENT_FREQUENCY, ERANGE, BAD_FREQUENCY, 0);
	REFUSED(events[1].flags = PMUCTL_EVENT_FREQUENCY, ERANGE, BAD_FREQUENCY, 1);
}

static void limit_to(const char *directory, uint32_t flags)
{
	config.target = PMUCTL_TARGET_CPUS;
	events[1].flags = PMUCTL_EVENT_CGROUP | flags;
	events[1].cgroup_fd = open(directory, O_RDONLY);
}

static void bad_cgroups_are_refused(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();

	REFUSED(limit_to("/tmp", 0), EBADF, BAD_CGROUP, 1);
	REFUSED(limit_to("/sys/fs/cgroup/cgroup.procs", 0), EBADF, BAD_CGROUP, 1);
	REFUSED(limit_to("/missing", 0), EBADF, BAD_CGROUP, 1);
	REFUSED(limit_to("/sys/fs/cgroup", PMUCTL_EVENT_GROUPED), EINVAL, MALFORMED, 1);
	REFUSED((limit_to("/sys/fs/cgroup", 0), config.target = PMUCTL_TARGET_TASKS),
		EINVAL, MALFORMED, 1);
	config.target = PMUCTL_TARGET_CPUS;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static void bad_tasks_are_refused(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	pid_t pids[] = { 0, fork_spinner(1) };
	struct pmuctl_refusal refusal;
	siginfo_t exited;

	assert_int_equal(pmuctl_attach_tasks(monitor, pids, 1, 0, &refusal), -EINVAL);
	assert_int_equal(refusal.reason, PMUCTL_REASON_NOT_FOR_TASKS);
	make_valid();
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	assert_int_equal(pmuctl_attach_tasks(monitor, pids, 0, 0, &refusal), -ERANGE);
	assert_int_equal(pmuctl_attach_tasks(monitor, pids, 1, 1 << 9, &refusal), -EINVAL);

	/* First a zombie, and then nothing at all. */
	kill(pids[1], SIGKILL);
	waitid(P_PID, pids[1], &exited, WEXITED | WNOWAIT);
	for (int i = 0; i < 2; i++) {
		assert_int_equal(pmuctl_attach_tasks(monitor, pids, 2, 0, &refusal), -ESRCH);
		assert_int_equal(refusal.reason, PMUCTL_REASON_NO_TASK);
		assert_int_equal(refusal.index, 1);
		waitpid(pids[1], NULL, 0);
	}
}

/* The proof that was opened while we were root must not serve nobody. */
static int attach_with_bad_proofs(void)
{
	int proofs[] = { open("/proc/1/auxv", O_RDONLY), -1, -1, -1, 999 };
	struct pmuctl_task task = { 1, PMUCTL_TASK_PROOF };
	struct pmuctl_attach request = {
		sizeof(request), .tasks = (uintptr_t)&task, 1, sizeof(task)
	};
	struct pmuctl_monitor *monitor;

	/* Still in the device's group, with no capability. */
	if (setgid(0) || setuid(65534) || pmuctl_open(&monitor))
		return 1;
	proofs[1] = open("/proc/1/stat", O_RDONLY);
	proofs[2] = open("/proc/1/auxv", O_PATH);
	proofs[3] = open("/proc/self/maps", O_RDONLY);
	config = config_for(events, 1);
	if (pmuctl_configure(monitor, &config))
		return 2;
	for (size_t i = 0; i < ARRAY_SIZE(proofs); i++) {
		task.proof_fd = proofs[i];
		if (call(monitor, PMUCTL_IOC_ATTACH, &request) != EACCES)
			return 3;
	}
	return 0;
}

static int attach_too_many_events(void)
{
	static struct pmuctl_event many[2048];
	struct pmuctl_refusal refusal;
	struct pmuctl_monitor *monitor;
	int nr_attached = -1;
	pid_t self = 0;

	for (size_t i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = SOFTWARE(TASK_CLOCK);
	config = config_for(many, ARRAY_SIZE(many));
	do {
		if (++nr_attached > 2 || setuid(65534) || pmuctl_open(&monitor) ||
		    pmuctl_configure(monitor, &config))
			return 1;
	} while (!pmuctl_attach_tasks(monitor, &self, 1, 0, &refusal));
	return nr_attached != 2 || refusal.reason != PMUCTL_REASON_BUSY_TASK;
}

static void expect_child_to_pass(int (*check)(void))
{
	int status;

	make_valid();
	if (!fork())
		_exit(check());
	wait(&status);
	assert_int_equal(status, 0);
}

static void only_the_right_proof_will_do(void **state)
{
	expect_child_to_pass(attach_with_bad_proofs);
}

static void a_task_takes_only_so_many_unprivileged_events(void **state)
{
	expect_child_to_pass(attach_too_many_events);
}

static void structures_can_grow(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct {
		struct pmuctl_info info;
		uint64_t future;
	} longer = { { sizeof(longer) } };
	struct {
		struct pmuctl_value value;
		uint64_t future;
	} values[2];

	assert_int_equal(pmuctl_get_info(monitor, &longer.info), 0);
	assert_memory_equal(&longer.info.magic, "pmuctl", 7);
	longer.future = 1;
	assert_int_equal(pmuctl_get_info(monitor, &longer.info), -E2BIG);
	longer.info.size = offsetof(struct pmuctl_info, status);
	longer.info.status = 0x5a;
	assert_int_equal(pmuctl_get_info(monitor, &longer.info), 0);
	assert_int_equal(longer.info.status, 0x5a);
	longer.info.size--;
	assert_int_equal(pmuctl_get_info(monitor, &longer.info), -EINVAL);

	make_valid();
	monitor = watch_self(config, 0);
	memset(values, 0xff, sizeof(values));
	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, &values[0].value, 2,
					    sizeof(values[0])), 1);
	assert_int_equal(values[1].value.state, PMUCTL_STATE_EXACT);
	assert_int_equal(values[1].future, 0);

	/* The second short value ends before the second long one's times. */
	values[1].value.row = 7;
	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, &values[0].value, 2,
					    offsetof(struct pmuctl_value, estimate)), 1);
	assert_int_equal(values[1].value.row, 7);
}

/* They are numbers, since sizeof would follow a structure that grows. */
static void the_sizes_of_the_first_release_are_taken(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_info info = { 144 };
	struct pmuctl_pmu_info pmu = { 192 };
	struct pmuctl_event_info named = { 120, .pmu = UINT32_MAX };
	struct pmuctl_task task = {};
	struct pmuctl_attach attach = { 40, .tasks = (uintptr_t)&task, 1, 16 };
	struct pmuctl_direct_request direct = { 40 };
	struct pmuctl_selection all = { 16 };
	struct pmuctl_ledger room;
	struct pmuctl_read read = { 40, PMUCTL_ROWS_TOTAL, (uintptr_t)&room, 1, 40 };

	assert_int_equal(call(monitor, PMUCTL_IOC_INFO, &info), 0);
	assert_int_equal(call(monitor, PMUCTL_IOC_PMU_INFO, &pmu), 0);
	assert_int_equal(call(monitor, PMUCTL_IOC_EVENT_INFO, &named), ENOENT);

	events[0] = SOFTWARE(TASK_CLOCK);
	config = config_for(events, 1);
	config.size = 104;
	config.event_size = 48;
	config.flags = PMUCTL_CONFIG_BY_TASK;
	assert_int_equal(call(monitor, PMUCTL_IOC_CONFIGURE, &config), 0);
	assert_int_equal(call(monitor, PMUCTL_IOC_ATTACH, &attach), 0);
	assert_int_not_equal(call(monitor, PMUCTL_IOC_DIRECT, &direct), 0);
	assert_int_not_equal(direct.refusal.reason, PMUCTL_REASON_NONE);
	assert_int_equal(call(monitor, PMUCTL_IOC_STOP, &all), 0);

	assert_int_equal(call(monitor, PMUCTL_IOC_READ, &read), 0);
	read.value_size = 72;
	assert_int_equal(call(monitor, PMUCTL_IOC_READ_LEDGER, &read), 0);
	read.rows = PMUCTL_ROWS_BY_TASK;
	read.value_size = 32;
	assert_int_equal(call(monitor, PMUCTL_IOC_READ_TASKS, &read), 0);
}

static void events_can_grow(void **state)
{
	struct {
		struct pmuctl_event event;
		uint64_t future;
	} longer[] = { { SOFTWARE(TASK_CLOCK) }, { SOFTWARE(PAGE_FAULTS), 1 } };
	struct pmuctl_monitor *monitor = open_monitor();

	config = config_for(&longer[0].event, ARRAY_SIZE(longer));
	config.event_size = sizeof(*longer);
	assert_int_equal(pmuctl_configure(monitor, &config), -E2BIG);
	longer[1].future = 0;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static void every_bad_pointer_is_a_fault(void **state)
{
	static const unsigned long commands[] = {
		PMUCTL_IOC_INFO, PMUCTL_IOC_PMU_INFO, PMUCTL_IOC_EVENT_INFO, PMUCTL_IOC_CONFIGURE,
		PMUCTL_IOC_ATTACH, PMUCTL_IOC_DIRECT, PMUCTL_IOC_START, PMUCTL_IOC_STOP,
		PMUCTL_IOC_RESET, PMUCTL_IOC_SNAPSHOT, PMUCTL_IOC_READ, PMUCTL_IOC_READ_LEDGER,
		PMUCTL_IOC_READ_TASKS,
	};
	void *nowhere = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct pmuctl_monitor *monitor;
	struct pmuctl_value values[4];

	make_valid();
	monitor = watch_self(config, 0);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		assert_int_equal(call(monitor, commands[i], nowhere), EFAULT);
	for (int rows = PMUCTL_ROWS_TOTAL; rows <= PMUCTL_ROWS_BY_CPU; rows++) {
		assert_int_equal(pmuctl_read_values(monitor, rows, nowhere, 4, sizeof(*values)),
				 -EFAULT);
		assert_int_equal(pmuctl_read_values(monitor, rows, nowhere, 4, 2 * sizeof(*values)),
				 -EFAULT);
	}
	assert_int_equal(pmuctl_read_cpus(monitor, nowhere, 8, 0, values, 4, sizeof(*values)),
			 -EFAULT);
	munmap(nowhere, PAGE);
}

static void attaching_checks_its_flags_and_its_turn(void **state)
{
	struct pmuctl_direct_request direct = { sizeof(direct) };
	struct pmuctl_attach attach = { sizeof(attach), .flags = 1 };
	struct pmuctl_monitor *monitor = open_monitor();

	assert_int_equal(call(monitor, PMUCTL_IOC_DIRECT, &direct), EINVAL);
	assert_int_equal(direct.refusal.reason, PMUCTL_REASON_NOT_FOR_TASKS);

	make_valid();
	monitor = configure(&config);
	direct.flags = 1;
	assert_int_equal(call(monitor, PMUCTL_IOC_DIRECT, &direct), EINVAL);
	assert_int_equal(direct.refusal.reason, PMUCTL_REASON_MALFORMED);
	assert_int_equal(call(monitor, PMUCTL_IOC_ATTACH, &attach), EINVAL);
	assert_int_equal(attach.refusal.reason, PMUCTL_REASON_MALFORMED);
}

static void calls_out_of_turn_are_errors(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_ledger ledgers[2];
	struct pmuctl_value values[2];
	struct pmuctl_ring *ring;

	assert_int_equal(call(monitor, _IO(PMUCTL_IOC_TYPE, 0x7f), NULL), ENOTTY);
	assert_int_equal(call(monitor, PMUCTL_IOC_INFO, NULL), EFAULT);
	assert_int_equal(pmuctl_start(monitor), -ENODATA);
	assert_int_equal(pmuctl_read_values(monitor, 0, values, 2, sizeof(*values)), -ENODATA);
	assert_int_equal(pmuctl_ring_open(monitor, 0, &ring), -ENODATA);

	make_valid();
	monitor = watch_self(config, 0);
	assert_int_equal(call(monitor, PMUCTL_IOC_STOP, &(struct pmuctl_selection){}), EINVAL);
	assert_int_equal(pmuctl_read_values(monitor, 0, values, 1, sizeof(*values)), -ENOSPC);
	assert_int_equal(pmuctl_read_values(monitor, 9, values, 2, sizeof(*values)), -EINVAL);
	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), -EBUSY);
	assert_int_equal(pmuctl_ring_open(monitor, 2, &ring), -ENXIO);
	assert_ptr_equal(mmap(NULL, 2 * PAGE, PROT_READ, MAP_SHARED, pmuctl_fd(monitor), 0),
			 MAP_FAILED);
	assert_ptr_equal(mmap(NULL, 3 * PAGE, PROT_READ, MAP_PRIVATE, pmuctl_fd(monitor), 0),
			 MAP_FAILED);
}

static void the_first_monitor_claims_and_the_last_gives_back(void **state)
{
	struct pmuctl_monitor *observer = open_monitor(), *first, *second;
	struct pmuctl_ring *ring;

	make_valid();
	config.flags = PMUCTL_CONFIG_CHECK;
	assert_int_equal(pmuctl_configure(observer, &config), 0);
	config = config_for(events, 1);
	configure(&config);
	assert_int_equal(nr_holders(observer), 0);

	make_valid();
	first = configure(&config);
	second = configure(&config);
	assert_int_equal(nr_holders(observer), 2);
	close_monitor(first);
	assert_int_equal(pmuctl_ring_open(second, 0, &ring), 0);
	close_monitor(second);
	assert_int_equal(nr_holders(observer), 1);
	pmuctl_ring_close(ring);
	assert_int_equal(nr_holders(observer), 0);
}

static void an_optional_event_reads_as_unsupported(void **state)
{
	struct pmuctl_monitor *monitor;

	make_valid();
	events[0] = MISSING(.flags = PMUCTL_EVENT_OPTIONAL);
	monitor = watch_self(config, 0);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_UNSUPPORTED);
	assert_int_equal(value_of(monitor, 1).state, PMUCTL_STATE_EXACT);
}

static void rows_by_cpu_show_where_a_task_ran(void **state)
{
	struct pmuctl_monitor *monitor, *elsewhere;
	const uint8_t first_cpu = 1;
	struct pmuctl_value rows[4];

	pin_to(1);
	make_valid();
	monitor = watch_self(config, 0);
	config.cpus = (uintptr_t)&first_cpu;
	config.cpus_size = 1;
	elsewhere = watch_self(config, 0);
	spin(10000);
	pmuctl_stop(monitor);

	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_BY_CPU, rows, 4,
					    sizeof(*rows)), 2);
	assert_int_equal(rows[1].row, 0);
	assert_int_equal(rows[1].state, PMUCTL_STATE_NEVER_SCHEDULED);
	assert_int_equal(rows[3].row, 1);
	assert_int_equal(rows[3].state, PMUCTL_STATE_EXACT);
	assert_int_equal(rows[3].count, value_of(monitor, 1).count);
	assert_int_equal(value_of(elsewhere, 1).state, PMUCTL_STATE_NEVER_SCHEDULED);
}

static int call_on(struct pmuctl_monitor *monitor, unsigned long command, uint8_t cpus)
{
	struct pmuctl_selection selection = { sizeof(selection), 1, (uintptr_t)&cpus };

	return call(monitor, command, &selection);
}

static struct pmuctl_value value_on(struct pmuctl_monitor *monitor, uint8_t cpus, uint32_t flags)
{
	struct pmuctl_value value;
	struct pmuctl_read request = {
		sizeof(request), PMUCTL_ROWS_BY_CPU, (uintptr_t)&value, 1, sizeof(value),
		(uintptr_t)&cpus, 1, flags
	};

	assert_int_equal(call(monitor, PMUCTL_IOC_READ, &request), 0);
	assert_int_equal(1 << value.row, cpus);
	return value;
}

static void a_selection_acts_on_its_cpus_alone(void **state)
{
	struct pmuctl_monitor *monitor;
	uint64_t before;

	make_valid();
	config = config_for(events, 1);
	config.target = PMUCTL_TARGET_CPUS;
	monitor = configure(&config);
	assert_int_equal(call_on(monitor, PMUCTL_IOC_START, 0xfc), ENXIO);
	assert_int_equal(call_on(monitor, PMUCTL_IOC_START, 0xfe), 0);
	assert_int_equal(value_on(monitor, 1, 0).state, PMUCTL_STATE_NEVER_SCHEDULED);

	before = value_on(monitor, 2, 0).count;
	assert_int_equal(call_on(monitor, PMUCTL_IOC_SNAPSHOT, 1), 0);
	assert_int_equal(value_on(monitor, 2, PMUCTL_READ_SNAPSHOT).count, before);
	assert_int_equal(call_on(monitor, PMUCTL_IOC_SNAPSHOT, 2), 0);
	assert_true(value_on(monitor, 2, PMUCTL_READ_SNAPSHOT).count > before);

	pmuctl_start(monitor);
	assert_int_equal(call_on(monitor, PMUCTL_IOC_STOP, 2), 0);
	before = value_on(monitor, 2, 0).count;
	assert_int_equal(call_on(monitor, PMUCTL_IOC_RESET, 1), 0);
	assert_int_equal(value_on(monitor, 2, 0).count, before);
	assert_int_equal(value_on(monitor, 1, 0).state, PMUCTL_STATE_EXACT);
}

static void poll_hangs_up_when_the_tasks_are_gone(void **state)
{
	pid_t child = fork_spinner(1000000);
	struct pollfd watched = {};
	struct pmuctl_monitor *monitor;

	make_valid();
	monitor = configure(&config);
	watched.fd = pmuctl_fd(monitor);
	assert_int_equal(poll(&watched, 1, 0), 0);
	attach(monitor, child, 0);
	assert_int_equal(poll(&watched, 1, 0), 0);
	kill(child, SIGCONT);
	assert_int_equal(poll(&watched, 1, 60000), 1);
	assert_int_equal(watched.revents, POLLHUP);
	waitpid(child, NULL, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(bad_requests_are_refused),
		TEST(bad_events_are_refused),
		TEST(bad_cgroups_are_refused),
		TEST(bad_tasks_are_refused),
		TEST(only_the_right_proof_will_do),
		TEST(a_task_takes_only_so_many_unprivileged_events),
		TEST(structures_can_grow),
		TEST(the_sizes_of_the_first_release_are_taken),
		TEST(events_can_grow),
		TEST(every_bad_pointer_is_a_fault),
		TEST(attaching_checks_its_flags_and_its_turn),
		TEST(calls_out_of_turn_are_errors),
		TEST(the_first_monitor_claims_and_the_last_gives_back),
		TEST(an_optional_event_reads_as_unsupported),
		TEST(rows_by_cpu_show_where_a_task_ran),
		TEST(a_selection_acts_on_its_cpus_alone),
		TEST(poll_hangs_up_when_the_tasks_are_gone),
	};

	return RUN_TESTS(tests);
}
