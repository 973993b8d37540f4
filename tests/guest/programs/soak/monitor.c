// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/ioctl.h>

#include "monitor.h"
#include "starve.h"
#include "verdict.h"

#define NR_MONITORS	24
/* Above all that open() and dup() will hand out. */
#define FIRST_FILE	40

static struct monitor monitors[NR_MONITORS];
static pthread_mutex_t monitors_lock = PTHREAD_MUTEX_INITIALIZER;

static const struct {
	unsigned long command;
	unsigned int nr_allocations;	/* about the most that it makes */
} ioctls[] = {
	[OP_INFO]	 = { PMUCTL_IOC_INFO },
	[OP_PMU_INFO]	 = { PMUCTL_IOC_PMU_INFO },
	[OP_EVENT_INFO]	 = { PMUCTL_IOC_EVENT_INFO },
	[OP_CONFIGURE]	 = { PMUCTL_IOC_CONFIGURE, 60 },
	[OP_ATTACH]	 = { PMUCTL_IOC_ATTACH, 8 },
	[OP_DIRECT]	 = { PMUCTL_IOC_DIRECT },
	[OP_START]	 = { PMUCTL_IOC_START },
	[OP_STOP]	 = { PMUCTL_IOC_STOP },
	[OP_RESET]	 = { PMUCTL_IOC_RESET },
	[OP_SNAPSHOT]	 = { PMUCTL_IOC_SNAPSHOT },
	[OP_READ]	 = { PMUCTL_IOC_READ },
	[OP_READ_LEDGER] = { PMUCTL_IOC_READ_LEDGER },
	[OP_READ_TASKS]	 = { PMUCTL_IOC_READ_TASKS },
};

static struct monitor *take_unused(void)
{
	struct monitor *monitor = monitors;

	pthread_mutex_lock(&monitors_lock);
	while (monitor->nr_references)
		check(++monitor < monitors + NR_MONITORS, "too many monitors");
	*monitor = (struct monitor){
		.file = FIRST_FILE + (int)(monitor - monitors),
		.nr_references = 1,
		.opened_at = tally_total(),
		.totals_lock = PTHREAD_MUTEX_INITIALIZER,
		.rings_lock = PTHREAD_MUTEX_INITIALIZER,
	};
	pthread_mutex_unlock(&monitors_lock);
	return monitor;
}

struct monitor *monitor_open(void)
{
	struct monitor *monitor;
	int file;

	starve_begin(6);
	file = (int)outcome(open(PMUCTL_DEVICE, O_RDWR));
	starve_end();
	if (!tally(OP_OPEN, file >= 0)) {
		/* While the module comes or goes, the node may lack its driver or its mode. */
		ALLOW(file, ENOENT, ENODEV, ENXIO, EACCES);
		return NULL;
	}
	monitor = take_unused();
	check(file < FIRST_FILE && dup3(file, monitor->file, (int)sometimes(2, O_CLOEXEC)) >= 0,
	      "dup3 of %d: %m", file);
	close(file);
	return monitor;
}

void monitor_close(struct monitor *monitor)
{
	if (!atomic_exchange(&monitor->closed, true))
		check(tally(OP_CLOSE, !close(monitor->file)), "close: %m");
}

void monitor_put(struct monitor *monitor)
{
	monitor->nr_references--;
}

unsigned long command_of(enum kind kind)
{
	return ioctls[kind].command;
}

static int make_call(struct monitor *monitor, unsigned long command, void *argument,
		     unsigned int nr_allocations)
{
	bool resets = command == PMUCTL_IOC_RESET;
	int result;

	monitor->resets_begun += resets;
	starve_begin(nr_allocations);
	result = (int)outcome(ioctl(monitor->file, command, argument));
	starve_end();
	monitor->resets_ended += resets;

	if (!monitor->closed)
		return result;
	if (result == -EBADF)
		return CLOSED;
	saw(SAW_CLOSED_UNDER_CALL);
	return result;
}

int raw_call(struct monitor *monitor, unsigned long command, void *argument)
{
	return make_call(monitor, command, argument, 0);
}

int call(struct monitor *monitor, enum kind kind, void *argument)
{
	int result = make_call(monitor, command_of(kind), argument, ioctls[kind].nr_allocations);

	if (result != CLOSED)
		tally(kind, result >= 0);
	return result;
}
