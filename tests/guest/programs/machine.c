// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#include "machine.h"

#define EXAMPLE		"pmuctl_example"
#define EXPEDITED	"/sys/kernel/rcu_expedited"
#define ONLINE		"/sys/devices/system/cpu/cpu%d/online"
#define TEXT_SIZE	64

static bool example_is_loaded;

static void unload_example(void)
{
	if (example_is_loaded)
		assert_return_code(syscall(SYS_delete_module, EXAMPLE, 0), errno);
	example_is_loaded = false;
}

static uint32_t find_pmu(const char *name)
{
	struct pmuctl_pmu_info pmu = { .size = sizeof(pmu), .options = PMUCTL_PMU_INFO_BRIEF };
	struct pmuctl_monitor *monitor = open_monitor();

	do {
		pmu.id++;
		assert_int_equal(pmuctl_get_pmu(monitor, &pmu), 0);
	} while (strcmp(pmu.name, name) != 0);
	close_monitor(monitor);
	return pmu.id;
}

uint32_t load_example(const char *scope)
{
	int module = open("/with/tests/" EXAMPLE ".ko", O_RDONLY);
	char parameter[TEXT_SIZE];

	unload_example();
	snprintf(parameter, sizeof(parameter), "scope=%s", scope);
	assert_return_code(syscall(SYS_finit_module, module, parameter, 0), errno);
	example_is_loaded = true;
	close(module);
	return find_pmu("example");
}

bool can_go_offline(int cpu)
{
	char path[TEXT_SIZE];

	snprintf(path, sizeof(path), ONLINE, cpu);
	return !access(path, F_OK);
}

void set_online(int cpu, bool online)
{
	char path[TEXT_SIZE];

	snprintf(path, sizeof(path), ONLINE, cpu);
	write_file(path, online ? "1" : "0");
}

void hurry_hotplug(void)
{
	write_file(EXPEDITED, "1");
}

int restore_machine(void **state)
{
	close_monitors(state);
	unload_example();
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		if (can_go_offline(cpu))
			set_online(cpu, true);
	}
	write_file(EXPEDITED, "0");
	return 0;
}
