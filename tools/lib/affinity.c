// SPDX-License-Identifier: MIT
/* Does each CPU's part of a command on that CPU, so that the module sends no IPI. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "cpuset.h"
#include "internal.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu/"

/* One thread's way round the CPUs. */
struct tour {
	const struct pmuctl_monitor *monitor;
	unsigned long command;
	int result;
	bool has_moved;
	bool has_missed;
	bool lives_isolated;	/* all of the thread's own CPUs are */

	/* Each of these has the monitor's set_size. */
	cpu_set_t *mask;	/* for the scheduler's calls */
	uint8_t *home;		/* the thread's own CPUs */
	uint8_t *here;
	uint8_t *missed;
};

void pmuctl_affinity_find_isolated(struct pmuctl_monitor *monitor)
{
	pmuctl_cpuset_add_listed(monitor->isolated, monitor->set_size,
				 CPU_DIRECTORY "isolated", "");
	pmuctl_cpuset_add_listed(monitor->isolated, monitor->set_size,
				 CPU_DIRECTORY "nohz_full", "");
}

static bool find_home(struct tour *tour)
{
	size_t size = tour->monitor->set_size;

	if (sched_getaffinity(0, size, tour->mask))
		return false;
	for (size_t cpu = 0; cpu < tour->monitor->nr_cpus; cpu++) {
		if (CPU_ISSET_S(cpu, size, tour->mask))
			cpuset_add(tour->home, cpu);
	}
	/* That call leaves out offline CPUs, which the thread must not lose for good. */
	pmuctl_cpuset_add_listed(tour->home, size, "/proc/thread-self/status",
				 "Cpus_allowed_list:\t");

	tour->lives_isolated = true;
	for (size_t i = 0; i < size; i++)
		tour->lives_isolated &= !(tour->home[i] & ~tour->monitor->isolated[i]);
	return true;
}

static int go_home(struct tour *tour)
{
	size_t size = tour->monitor->set_size;

	CPU_ZERO_S(size, tour->mask);
	for (size_t cpu = 0; cpu < tour->monitor->nr_cpus; cpu++) {
		if (cpuset_has(tour->home, size, cpu))
			CPU_SET_S(cpu, size, tour->mask);
	}
	if (!sched_setaffinity(0, size, tour->mask))
		return 0;
	if (errno != EINVAL)
		return -errno;

	/* They have all gone meanwhile. The kernel, too, would then allow any. */
	memset(tour->mask, 0xff, size);
	return sched_setaffinity(0, size, tour->mask) ? -errno : 0;
}

static bool move_to(struct tour *tour, size_t cpu)
{
	size_t size = tour->monitor->set_size;

	/*
	 * A visit disturbs an isolated CPU more than an IPI does. That it is in the
	 * mask is no invitation: every mask has those of nohz_full by default.
	 */
	if (cpuset_has(tour->monitor->isolated, size, cpu) &&
	    !(tour->lives_isolated && cpuset_has(tour->home, size, cpu)))
		return false;

	CPU_ZERO_S(size, tour->mask);
	CPU_SET_S(cpu, size, tour->mask);
	if (sched_setaffinity(0, size, tour->mask))
		return false;
	tour->has_moved = true;
	return true;
}

/* As in a single call, ENXIO is the result only if the monitor has none of the CPUs. */
static bool call(struct tour *tour, const uint8_t *cpus)
{
	int err = pmuctl_call_cpus(tour->monitor, tour->command, cpus, tour->monitor->set_size);

	if (err == -ENXIO)
		return true;
	tour->result = err;
	return !err;
}

static bool visit(struct tour *tour, size_t cpu)
{
	if (!move_to(tour, cpu)) {
		cpuset_add(tour->missed, cpu);
		tour->has_missed = true;
		return true;
	}
	memset(tour->here, 0, tour->monitor->set_size);
	cpuset_add(tour->here, cpu);
	return call(tour, tour->here);
}

static int go_round(struct tour *tour, const uint8_t *cpus, size_t cpus_size)
{
	const struct pmuctl_monitor *monitor = tour->monitor;
	bool is_well = true;
	int err;

	if (!find_home(tour))
		return pmuctl_call_cpus(monitor, tour->command, cpus, cpus_size);

	for (size_t cpu = 0; is_well && cpu < monitor->nr_cpus; cpu++) {
		if (cpuset_has(monitor->cpus, monitor->set_size, cpu) &&
		    (!cpus || cpuset_has(cpus, cpus_size, cpu)))
			is_well = visit(tour, cpu);
	}
	if (is_well && tour->has_missed)
		call(tour, tour->missed);

	err = tour->has_moved ? go_home(tour) : 0;
	return tour->result ? tour->result : err;
}

int pmuctl_affinity_call(const struct pmuctl_monitor *monitor, unsigned long command,
			 const void *cpus, uint32_t cpus_size)
{
	size_t size = monitor->set_size;
	struct tour tour = { monitor, command, -ENXIO };
	void *sets = calloc(4, size);
	int err;

	if (!sets)
		return -ENOMEM;
	tour.mask = sets;
	tour.home = sets + size;
	tour.here = sets + 2 * size;
	tour.missed = sets + 3 * size;
	err = go_round(&tour, cpus, cpus_size);
	free(sets);
	return err;
}
