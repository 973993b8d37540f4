// SPDX-License-Identifier: GPL-2.0-only
/* The library's way round the CPUs, with stand-ins for the module and the scheduler. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#include <libpmuctl.h>

#include "unit.h"

#define CPU_LIMIT		5000
#define SET_SIZE	((CPU_LIMIT + 7) / 8)
#define HOME		4500
#define HOME_LIST	"4500-4502"

static struct {
	struct fake_cpu {
		bool allowed;		/* by the thread's mask */
		bool offline;
		bool forbidden;		/* by a cpuset */
		int nr_visits;
		int nr_local;		/* calls for it that were made on it */
		int nr_remote;
	} cpus[CPU_LIMIT];
	int current;
	const char *isolated, *nohz_full;
	bool hides_mask;
	int failing_cpu;
	bool failure_ends_home;
	unsigned long command;
	int nr_remote_calls;
	struct pmuctl_read read;
} machine;

static struct pmuctl_monitor *monitor;

static const uint8_t *pointer(uint64_t address)
{
	return (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static int fail_with(int error)
{
	errno = error;
	return -1;
}

static bool is_home(int cpu)
{
	return cpu >= HOME && cpu < HOME + 3;
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask)
{
	if (machine.hides_mask)
		return fail_with(EPERM);
	if (size < SET_SIZE || size % sizeof(long))
		return fail_with(EINVAL);
	CPU_ZERO_S(size, mask);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++) {
		if (machine.cpus[cpu].allowed && !machine.cpus[cpu].offline)
			CPU_SET_S(cpu, size, mask);
	}
	return 0;
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *mask)
{
	int first = 0;

	while (first < CPU_LIMIT && (!CPU_ISSET_S(first, size, mask) ||
				     machine.cpus[first].offline || machine.cpus[first].forbidden))
		first++;
	if (first == CPU_LIMIT)
		return fail_with(EINVAL);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		machine.cpus[cpu].allowed = CPU_ISSET_S(cpu, size, mask);
	machine.current = first;
	machine.cpus[first].nr_visits++;
	return 0;
}

static int act_on(const uint8_t *cpus, size_t size)
{
	bool is_remote = false;

	for (int cpu = 0; cpu < CPU_LIMIT; cpu++) {
		if (cpus && ((size_t)cpu / 8 >= size || !(cpus[cpu / 8] >> cpu % 8 & 1)))
			continue;
		if (cpu == machine.failing_cpu) {
			for (int i = HOME; is_home(i); i++)
				machine.cpus[i].offline = machine.failure_ends_home;
			return fail_with(EIO);
		}
		machine.cpus[cpu].nr_local += cpu == machine.current;
		machine.cpus[cpu].nr_remote += cpu != machine.current;
		is_remote |= cpu != machine.current;
	}
	machine.nr_remote_calls += is_remote;
	return 0;
}

int ioctl(int fd, unsigned long command, ...)
{
	const struct pmuctl_selection *selection;
	va_list arguments;
	void *argument;

	va_start(arguments, command);
	argument = va_arg(arguments, void *);
	va_end(arguments);

	switch (command) {
	case PMUCTL_IOC_INFO:
		*(struct pmuctl_info *)argument = (struct pmuctl_info){
			.abi_version = PMUCTL_ABI_VERSION,
			.magic = PMUCTL_MAGIC,
			.nr_cpus = CPU_LIMIT,
		};
		return 0;
	case PMUCTL_IOC_CONFIGURE:
		return 0;
	case PMUCTL_IOC_READ:
		machine.read = *(struct pmuctl_read *)argument;
		if (!(machine.read.flags & PMUCTL_READ_SNAPSHOT))
			act_on(pointer(machine.read.cpus), machine.read.cpus_size);
		return 1;
	default:
		machine.command = command;
		selection = argument;
		return selection ? act_on(pointer(selection->cpus), selection->cpus_size) :
				   act_on(NULL, 0);
	}
}

int open(const char *path, int flags, ...)
{
	return openat(AT_FDCWD, "/dev/null", flags);
}

FILE *fopen(const char *path, const char *mode)
{
	const char *text = NULL;

	if (!strcmp(path, "/sys/devices/system/cpu/isolated"))
		text = machine.isolated;
	if (!strcmp(path, "/sys/devices/system/cpu/nohz_full"))
		text = machine.nohz_full;
	if (!strcmp(path, "/proc/thread-self/status"))
		text = "Pid:\t7\nCpus_allowed_list:\t" HOME_LIST "\nMems_allowed_list:\t0\n";
	return text ? fmemopen((void *)text, strlen(text), "r") : NULL;
}

static int set_up(void **state)
{
	memset(&machine, 0, sizeof(machine));
	machine.current = HOME;
	machine.failing_cpu = -1;
	machine.isolated = "\n";
	machine.nohz_full = "(null)\n";
	for (int cpu = HOME; is_home(cpu); cpu++)
		machine.cpus[cpu].allowed = true;
	return pmuctl_open(&monitor) || pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY);
}

static int tear_down(void **state)
{
	pmuctl_close(monitor);
	return 0;
}

static void assert_mask_is_home(void)
{
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		assert_int_equal(machine.cpus[cpu].allowed, is_home(cpu));
}

static void assert_calls(int cpu, int nr_local, int nr_remote)
{
	assert_int_equal(machine.cpus[cpu].nr_local, nr_local);
	assert_int_equal(machine.cpus[cpu].nr_remote, nr_remote);
}

/* The module takes no set of CPUs for that. */
static void rows_by_task_are_reset_in_one_call(void **state)
{
	struct pmuctl_config config = { sizeof(config), PMUCTL_CONFIG_BY_TASK };

	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	assert_int_equal(pmuctl_reset(monitor), 0);
	assert_int_equal(machine.command, PMUCTL_IOC_RESET);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		assert_int_equal(machine.cpus[cpu].nr_visits, 0);
}

static void each_of_5000_cpus_does_its_own_part(void **state)
{
	struct pmuctl_value value;

	assert_int_equal(pmuctl_start(monitor), 0);
	assert_int_equal(machine.command, PMUCTL_IOC_START);
	assert_int_equal(pmuctl_reset(monitor), 0);
	assert_int_equal(machine.command, PMUCTL_IOC_RESET);
	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, &value, 1, sizeof(value)),
			 1);
	assert_int_equal(machine.command, PMUCTL_IOC_SNAPSHOT);
	assert_int_equal(pmuctl_stop(monitor), 0);
	assert_int_equal(machine.command, PMUCTL_IOC_STOP);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		assert_calls(cpu, 4, 0);
	assert_mask_is_home();
}

static void cpus_out_of_reach_share_one_call(void **state)
{
	machine.cpus[3].offline = true;
	machine.cpus[HOME + 1].offline = true;
	machine.cpus[4200].forbidden = true;
	machine.isolated = "10-11\n";
	machine.nohz_full = "4502,4800,9999\n";
	assert_int_equal(pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY), 0);

	assert_int_equal(pmuctl_start(monitor), 0);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++) {
		bool is_remote = cpu == 3 || cpu == HOME + 1 || cpu == 4200 || cpu == 10 ||
				 cpu == 11 || cpu == HOME + 2 || cpu == 4800;

		assert_calls(cpu, !is_remote, is_remote);
		assert_int_equal(machine.cpus[cpu].nr_visits > 0, !is_remote);
	}
	assert_int_equal(machine.nr_remote_calls, 1);
	assert_mask_is_home();
}

static void a_thread_that_is_confined_to_isolated_cpus_visits_those(void **state)
{
	machine.isolated = "10," HOME_LIST "\n";
	assert_int_equal(pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY), 0);

	assert_int_equal(pmuctl_start(monitor), 0);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		assert_calls(cpu, cpu != 10, cpu == 10);
}

static void only_selected_cpus_of_the_monitor_are_visited(void **state)
{
	const uint8_t own[] = { 0x0e }, selected[] = { 0x1c, 0xff }, foreign[] = { 0x01 };
	struct pmuctl_config config = { .cpus = (uintptr_t)own, .cpus_size = sizeof(own) };
	struct pmuctl_value value;

	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	assert_int_equal(pmuctl_read_cpus(monitor, selected, sizeof(selected), PMUCTL_ROWS_TOTAL,
					  &value, 1, sizeof(value)), 1);
	assert_ptr_equal(pointer(machine.read.cpus), selected);
	for (int cpu = 0; cpu < HOME; cpu++) {
		assert_calls(cpu, cpu == 2 || cpu == 3, 0);
		assert_int_equal(machine.cpus[cpu].nr_visits, cpu == 2 || cpu == 3);
	}
	assert_int_equal(pmuctl_stop_cpus(monitor, foreign, sizeof(foreign)), -ENXIO);
	assert_mask_is_home();
}

static void the_mask_is_restored_after_an_error(void **state)
{
	machine.failing_cpu = 7;
	assert_int_equal(pmuctl_start(monitor), -EIO);
	assert_mask_is_home();

	machine.cpus[7].forbidden = true;
	assert_int_equal(pmuctl_start(monitor), -EIO);
	assert_mask_is_home();
}

static void a_thread_whose_cpus_have_gone_may_run_anywhere(void **state)
{
	machine.failing_cpu = 7;
	machine.failure_ends_home = true;
	assert_int_equal(pmuctl_start(monitor), -EIO);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
		assert_true(machine.cpus[cpu].allowed);
}

static void assert_a_start_is_one_call(void)
{
	assert_int_equal(pmuctl_start(monitor), 0);
	assert_int_equal(machine.nr_remote_calls, 1);
	for (int cpu = 0; cpu < CPU_LIMIT; cpu++) {
		assert_calls(cpu, cpu == HOME, cpu != HOME);
		assert_int_equal(machine.cpus[cpu].nr_visits, 0);
	}
}

static void a_mask_that_cannot_be_read_is_left_alone(void **state)
{
	machine.hides_mask = true;
	assert_a_start_is_one_call();
}

static void without_the_option_the_thread_stays(void **state)
{
	assert_int_equal(pmuctl_set_options(monitor, 0), 0);
	assert_int_equal(pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY | 1U << 31), -EINVAL);
	assert_a_start_is_one_call();
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(each_of_5000_cpus_does_its_own_part),
		TEST(rows_by_task_are_reset_in_one_call),
		TEST(cpus_out_of_reach_share_one_call),
		TEST(a_thread_that_is_confined_to_isolated_cpus_visits_those),
		TEST(only_selected_cpus_of_the_monitor_are_visited),
		TEST(the_mask_is_restored_after_an_error),
		TEST(a_thread_whose_cpus_have_gone_may_run_anywhere),
		TEST(a_mask_that_cannot_be_read_is_left_alone),
		TEST(without_the_option_the_thread_stays),
	};

	return RUN_TESTS(tests);
}
