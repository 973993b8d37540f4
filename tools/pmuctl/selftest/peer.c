// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "selftest/loop.h"
#include "selftest/peer.h"
#include "util/sysfs.h"

static uint64_t type_of(const char *pmu_name)
{
	return sysfs_read_number(0, SYSFS_PMUS "/%s/type", pmu_name);
}

static int open_event(int cpu, uint64_t config)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = config,
		.disabled = 1,
		.pinned = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	return (int)syscall(SYS_perf_event_open, &attr, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int64_t peer_count_loop(const char *pmu_name, int cpu, uint64_t generic_event, uint64_t turns)
{
	int fd = open_event(cpu, generic_event);
	int64_t count;

	/* A hybrid's second kind of core has to be named. */
	if (fd < 0 && errno == ENOENT)
		fd = open_event(cpu, type_of(pmu_name) << 32 | generic_event);
	if (fd < 0)
		return -errno;

	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	loop_here(turns);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	/* A pinned event that found no counter reads as empty. */
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		count = -EBUSY;
	close(fd);
	return count;
}
