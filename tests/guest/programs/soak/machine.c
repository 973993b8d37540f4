// SPDX-License-Identifier: GPL-2.0-only
/* Takes CPUs and their registers away from the module, and lets its rivals in. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "monitor.h"
#include "roles.h"
#include "verdict.h"

#define EXPEDITED	"/sys/kernel/rcu_expedited"
#define WATCHDOG	"/proc/sys/kernel/nmi_watchdog"
#define POWER_CYCLES	"/sys/module/pmu_poke/parameters/power_cycles"
#define DIRECT_READS	"/sys/module/pmuctl/parameters/direct_reads"

/* QEMU's Arm cannot suspend, and its x86 keeps the registers in idle. */
#ifdef __aarch64__
#define IS_ARM true
#else
#define IS_ARM false
#endif

static int set_online(unsigned int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online", cpu);
	return write_text(path, online ? "1" : "0");
}

void machine_prepare(void)
{
	check(board->nr_cpus <= MOST_CPUS, "more than %d CPUs", MOST_CPUS);
	/* Short grace periods save time, and let a use after one be caught. */
	write_text(EXPEDITED, "1");
	if (board->nr_cpus == 1)
		tally_excuse(OP_HOTPLUG);
	if (IS_ARM)
		tally_excuse(SAW_ENERGY);
	tally_excuse(IS_ARM ? OP_SUSPEND : OP_DEEP_IDLE);
}

void machine_restore(void)
{
	for (unsigned int cpu = 0; cpu < board->nr_cpus; cpu++)
		set_online(cpu, true);
	write_text(WATCHDOG, "0");
	write_text(DIRECT_READS, "0");
	write_text(EXPEDITED, "0");
}

/* A suspend keeps hotplug off for a while, and x86 keeps its first CPU. */
void hotplug_step(void)
{
	unsigned int cpu = IS_ARM ? below(board->nr_cpus) : board->nr_cpus - 1;

	if (board->nr_cpus == 1 || !tally(OP_HOTPLUG, ALLOW(set_online(cpu, false), EBUSY)))
		return;
	pause_for(100);
	while (!tally(OP_HOTPLUG, ALLOW(set_online(cpu, true), EBUSY)))
		usleep(10000);
}

void sleep_step(void)
{
	if (IS_ARM) {
		tally(OP_DEEP_IDLE, ALLOW(write_text(POWER_CYCLES, "1"), 0));
		return;
	}
	pause_for(4000);
	if (!board->ending)
		tally(OP_SUSPEND, ALLOW(write_text("/sys/power/state", "mem"), EBUSY));
}

/* It succeeds only if it gets a counter, and so only while the module has none. */
void perf_step(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = sometimes(2, 5000000),
		.pinned = one_in(4),
	};
	int cpu = one_in(2) ? (int)below(board->nr_cpus) : -1;
	int event = (int)outcome(syscall(SYS_perf_event_open, &attr, cpu < 0 ? 0 : -1, cpu, -1, 0));
	uint64_t count = 0;

	if (ALLOW(event, EBUSY, ENODEV)) {
		spin(100000);
		pause_for(50);
		check(read(event, &count, sizeof(count)) >= 0, "read: %m");
		close(event);
	}
	tally(OP_PERF, count);
}

/* Not every Arm kernel has a watchdog. It also changes who may read directly. */
void watchdog_step(void)
{
	int err = write_text(WATCHDOG, "1");

	if (IS_ARM && err && !tally_successes(OP_WATCHDOG))
		tally_excuse(OP_WATCHDOG);
	tally(OP_WATCHDOG, !err);
	write_text(DIRECT_READS, one_in(3) ? "0" : "1");
	pause_for(500);
	write_text(WATCHDOG, "0");
}
