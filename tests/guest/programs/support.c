// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "support.h"

#define MAX_OPEN	16
#define MAX_VALUES	32

#ifdef __aarch64__
#define COUNT_DOWN	"subs %0, %0, #1; b.ne 1b"
#else
#define COUNT_DOWN	"dec %0; jnz 1b"
#endif

static struct pmuctl_monitor *monitors[MAX_OPEN];
static struct pmuctl_ring *rings[MAX_OPEN];
static size_t nr_monitors, nr_rings;

struct pmuctl_monitor *open_monitor(void)
{
	assert_true(nr_monitors < MAX_OPEN);
	assert_int_equal(pmuctl_open(&monitors[nr_monitors]), 0);
	return monitors[nr_monitors++];
}

struct pmuctl_monitor *configure(struct pmuctl_config *config)
{
	struct pmuctl_monitor *monitor = open_monitor();

	assert_int_equal(pmuctl_configure(monitor, config), 0);
	return monitor;
}

struct pmuctl_ring *open_ring(struct pmuctl_monitor *monitor, uint32_t cpu)
{
	assert_true(nr_rings < MAX_OPEN);
	assert_int_equal(pmuctl_ring_open(monitor, cpu, &rings[nr_rings]), 0);
	return rings[nr_rings++];
}

void close_monitor(struct pmuctl_monitor *monitor)
{
	for (size_t i = 0; i < nr_monitors; i++) {
		if (monitors[i] == monitor)
			monitors[i--] = monitors[--nr_monitors];
	}
	pmuctl_close(monitor);
}

int close_monitors(void **state)
{
	while (nr_rings)
		pmuctl_ring_close(rings[--nr_rings]);
	while (nr_monitors)
		pmuctl_close(monitors[--nr_monitors]);
	return 0;
}

struct pmuctl_config config_for(const struct pmuctl_event *events, uint32_t nr)
{
	return (struct pmuctl_config){
		.size = sizeof(struct pmuctl_config),
		.events = (uintptr_t)events,
		.nr_events = nr,
		.event_size = sizeof(*events),
		.target = PMUCTL_TARGET_TASKS,
	};
}

void attach(struct pmuctl_monitor *monitor, pid_t pid, uint32_t flags)
{
	assert_int_equal(pmuctl_attach_tasks(monitor, &pid, 1, flags, NULL), 0);
}

struct pmuctl_monitor *watch_self(struct pmuctl_config config, uint32_t flags)
{
	struct pmuctl_monitor *monitor = configure(&config);

	attach(monitor, 0, flags);
	assert_int_equal(pmuctl_start(monitor), 0);
	return monitor;
}

struct pmuctl_value value_of(struct pmuctl_monitor *monitor, uint32_t index)
{
	struct pmuctl_value values[MAX_VALUES];

	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, values, MAX_VALUES,
					    sizeof(*values)), 1);
	return values[index];
}

static int open_parameter(const char *name, int flags)
{
	char path[64];
	int file;

	snprintf(path, sizeof(path), "/sys/module/pmu_poke/parameters/%s", name);
	file = open(path, flags);
	assert_return_code(file, errno);
	return file;
}

void poke(const char *name, uint64_t value)
{
	int file = open_parameter(name, O_WRONLY);

	assert_true(dprintf(file, "%lu", value) > 0);
	close(file);
}

uint64_t peek(const char *name)
{
	int file = open_parameter(name, O_RDONLY);
	char text[32] = {};

	assert_true(read(file, text, sizeof(text) - 1) > 0);
	close(file);
	return strtoull(text, NULL, 10);
}

void write_file(const char *path, const char *text)
{
	int file = open(path, O_WRONLY);

	assert_return_code(write(file, text, strlen(text)), errno);
	close(file);
}

uint64_t statistic(const char *table, const char *column, const char *pmu)
{
	char text[64], heading[64], line[128];
	uint64_t sum = 0;
	FILE *file;

	snprintf(text, sizeof(text), "/sys/kernel/debug/pmuctl/%s", table);
	file = fopen(text, "r");
	assert_non_null(file);
	assert_non_null(fgets(heading, sizeof(heading), file));
	assert_non_null(strstr(heading, column));
	snprintf(text, sizeof(text), " %s ", pmu ?: "");

	while (fgets(line, sizeof(line), file)) {
		const char *name = heading, *cell = line;

		for (; name != strstr(heading, column); name = strchr(name, ' ') + 1)
			cell = strchr(cell, ' ') + 1;
		sum += !pmu || strstr(line, text) ? strtoull(cell, NULL, 10) : 0;
	}
	fclose(file);
	return sum;
}

uint32_t room(void)
{
	return strtoul(getenv("ROOM") ?: "", NULL, 10);
}

int rounds_in_this_run(int of_a_long_run)
{
	const char *is_long = getenv("LONG");

	return is_long && *is_long ? of_a_long_run : of_a_long_run / 10;
}

__attribute__((noinline)) void spin(uint64_t turns)
{
	__asm__ volatile("1: .rept 62; nop; .endr; " COUNT_DOWN : "+r"(turns) : : "cc");
}

void pin_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	assert_int_equal(sched_setaffinity(0, sizeof(cpus), &cpus), 0);
}

pid_t fork_spinner(uint64_t turns)
{
	pid_t child = fork();

	if (!child) {
		raise(SIGSTOP);
		spin(turns);
		_exit(0);
	}
	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
	return child;
}

void release_and_reap(pid_t child)
{
	assert_int_equal(kill(child, SIGCONT), 0);
	assert_int_equal(waitpid(child, NULL, 0), child);
}
