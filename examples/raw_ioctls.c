// SPDX-License-Identifier: MIT
/* usage: raw_ioctls [TURNS]. Counts a loop's instructions with <pmuctl.h> and no library. */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <pmuctl.h>

static void work(unsigned long turns)
{
	while (turns--)
		__asm__ volatile("nop");
}

static int open_monitor(void)
{
	struct pmuctl_info info = { .size = sizeof(info) };
	int monitor = open(PMUCTL_DEVICE, O_RDWR | O_CLOEXEC);

	if (monitor < 0)
		err(1, PMUCTL_DEVICE);
	if (ioctl(monitor, PMUCTL_IOC_INFO, &info) || info.magic != PMUCTL_MAGIC ||
	    info.abi_version != PMUCTL_ABI_VERSION)
		errx(1, PMUCTL_DEVICE " is not the device that this was built for");
	return monitor;
}

static void configure(int monitor)
{
	struct pmuctl_event event = {
		.type = PMUCTL_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.flags = PMUCTL_EVENT_NO_KERNEL,
	};
	struct pmuctl_config config = {
		.size = sizeof(config),
		.flags = geteuid() ? 0 : PMUCTL_CONFIG_PARK_WATCHDOG,
		.events = (uintptr_t)&event,
		.nr_events = 1,
		.event_size = sizeof(event),
		.target = PMUCTL_TARGET_TASKS,
	};

	if (ioctl(monitor, PMUCTL_IOC_CONFIGURE, &config))
		err(1, "CONFIGURE, reason %u in <pmuctl.h>", config.refusal.reason);
}

static void attach_self(int monitor)
{
	struct pmuctl_task self = { .pid = 0 };
	struct pmuctl_attach attach = {
		.size = sizeof(attach),
		.tasks = (uintptr_t)&self,
		.nr_tasks = 1,
		.task_size = sizeof(self),
	};

	if (ioctl(monitor, PMUCTL_IOC_ATTACH, &attach))
		err(1, "ATTACH, reason %u in <pmuctl.h>", attach.refusal.reason);
}

int main(int argc, char **argv)
{
	unsigned long turns = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000000;
	struct pmuctl_value value;
	struct pmuctl_read request = {
		.size = sizeof(request),
		.rows = PMUCTL_ROWS_TOTAL,
		.values = (uintptr_t)&value,
		.nr_values = 1,
		.value_size = sizeof(value),
	};
	int monitor = open_monitor();

	configure(monitor);
	attach_self(monitor);

	if (ioctl(monitor, PMUCTL_IOC_START, NULL))
		err(1, "START");
	work(turns);
	if (ioctl(monitor, PMUCTL_IOC_STOP, NULL))
		err(1, "STOP");

	if (ioctl(monitor, PMUCTL_IOC_READ, &request) < 0)
		err(1, "READ");
	if (value.state != PMUCTL_STATE_EXACT)
		errx(1, "the count is not exact; its state is %u in <pmuctl.h>", value.state);
	printf("%llu instructions\n", value.count);
	return close(monitor);
}
