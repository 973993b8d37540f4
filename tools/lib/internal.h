/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_INTERNAL_H
#define LIBPMUCTL_INTERNAL_H

#include <errno.h>
#include <sys/ioctl.h>

#include "libpmuctl.h"

struct pmuctl_monitor {
	int fd;
	uint32_t rights;
	uint32_t ring_pages;
};

static inline int pmuctl_call(const struct pmuctl_monitor *monitor,
			      unsigned long command, void *argument)
{
	int result = ioctl(monitor->fd, command, argument);

	return result < 0 ? -errno : result;
}

#endif
