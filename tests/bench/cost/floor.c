// SPDX-License-Identifier: GPL-2.0-only
/* The module pmu_floor, which does the least that could pass for each operation. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../floor/floor.h"
#include "support.h"
#include "tool.h"

static long call(const int *fd, unsigned long command, unsigned long argument)
{
	return check(ioctl(*fd, command, argument), FLOOR_DEVICE);
}

static void *open_events(const struct request *request)
{
	int *fd = allocate(sizeof(*fd));

	*fd = (int)check(open(FLOOR_DEVICE, O_RDWR), FLOOR_DEVICE);
	if (request->period)
		call(fd, FLOOR_SAMPLE, request->period);
	else
		call(fd, FLOOR_FOLLOW, !request->only_sleeps);
	return fd;
}

static void close_events(void *fd)
{
	close(*(int *)fd);
	free(fd);
}

static void start_events(void *fd)
{
	call(fd, FLOOR_ENABLE, true);
}

static void stop_events(void *fd)
{
	call(fd, FLOOR_ENABLE, false);
}

static uint64_t read_events(void *fd, uint64_t *counts)
{
	return call(fd, FLOOR_READ, (unsigned long)counts);
}

static struct samples take_samples(void *fd)
{
	return (struct samples){ call(fd, FLOOR_COUNT_SAMPLES, 0) };
}

const struct tool floor_tool = {
	"floor", open_events, close_events, start_events, stop_events, read_events,
	NULL, take_samples,
};
