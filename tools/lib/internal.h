/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_INTERNAL_H
#define LIBPMUCTL_INTERNAL_H

#include <errno.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <time.h>

#include "libpmuctl.h"

struct pmuctl_monitor {
	int fd;
	uint32_t rights;
	uint32_t ring_pages;
	uint32_t options;
	uint32_t nr_events;
	uint64_t interval_ns;
	bool is_by_task;
	bool follows_self;
	struct pmuctl_self *self;	/* NULL unless reads can be direct */

	uint32_t nr_cpus;
	uint32_t set_size;	/* bytes in a set of them, for the scheduler as for the module */
	uint8_t *cpus;		/* the monitor's own */
	uint8_t *isolated;	/* by isolcpus or nohz_full; known with PMUCTL_OPTION_AFFINITY */
};

struct pmuctl_ring {
	struct pmuctl_ring_page *page;
	size_t length;
};

static inline uint64_t pmuctl_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline int pmuctl_call(const struct pmuctl_monitor *monitor,
			      unsigned long command, void *argument)
{
	int result = ioctl(monitor->fd, command, argument);

	return result < 0 ? -errno : result;
}

/* For the commands that take a selection. cpus may be NULL. */
static inline int pmuctl_call_cpus(const struct pmuctl_monitor *monitor, unsigned long command,
				   const void *cpus, uint32_t cpus_size)
{
	struct pmuctl_selection selection = { sizeof(selection), cpus_size, (uintptr_t)cpus };

	return pmuctl_call(monitor, command, cpus ? &selection : NULL);
}

void pmuctl_self_unmap(struct pmuctl_monitor *monitor);
void pmuctl_affinity_find_isolated(struct pmuctl_monitor *monitor);
/* Has the effect of pmuctl_call_cpus(). */
int pmuctl_affinity_call(const struct pmuctl_monitor *monitor, unsigned long command,
			 const void *cpus, uint32_t cpus_size);

#endif
