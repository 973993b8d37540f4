// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for the module, with no direct reads. Event n counts (n + 1) * 64 in each turn of
 * its thread, which takes 1,000 ns. These words change the calling thread's lot:
 *
 *	wait, run	its turns are without a counter from now on, or with one again
 *	spoil		its first event is spoiled
 *	break		its reads fail
 *	deny		it may not open the device
 *	monitors	print how many are open, and how often the PMU was claimed
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <pmuctl.h>

#include "guest/programs/regions/stage.h"

#define MOST_FILES 1024

struct task {
	_Atomic uint64_t turns_counted, time_waited, time_running;
	atomic_bool is_waiting, is_spoiled, is_broken, is_denied;
};

static __thread struct task self;
static struct monitor {
	uint32_t nr_events;
	struct task *task;
} monitors[MOST_FILES];
static atomic_int nr_monitors, nr_claims;

static void pass(struct task *task, uint64_t time)
{
	if (task->is_waiting)
		task->time_waited += time;
	else
		task->time_running += time;
}

void stage_spin(uint64_t turns)
{
	pass(&self, 1000 * turns);
	self.turns_counted += self.is_waiting ? 0 : turns;
}

void stage_act(const char *word)
{
	if (!strcmp(word, "wait") || !strcmp(word, "run"))
		self.is_waiting = *word == 'w';
	else if (!strcmp(word, "spoil"))
		self.is_spoiled = true;
	else if (!strcmp(word, "break"))
		self.is_broken = true;
	else if (!strcmp(word, "deny"))
		self.is_denied = true;
	else if (!strcmp(word, "monitors"))
		printf("%d open, %d claims\n", nr_monitors, nr_claims);
	else
		errx(2, "what is '%s'?", word);
}

static int fail_with(int error)
{
	errno = error;
	return -1;
}

int open(const char *path, int flags, ...)
{
	if (strcmp(path, PMUCTL_DEVICE) != 0)
		return openat(AT_FDCWD, path, flags, 0666);
	return self.is_denied ? fail_with(EACCES) : openat(AT_FDCWD, "/dev/null", flags);
}

int close(int fd)
{
	if (fd >= 0 && fd < MOST_FILES && monitors[fd].nr_events) {
		monitors[fd] = (struct monitor){};
		nr_monitors--;
	}
	return (int)syscall(SYS_close, fd);
}

static int read_values(const struct monitor *monitor, const struct pmuctl_read *request)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the ABI's pointers are integers */
	struct pmuctl_value *values = (void *)(uintptr_t)request->values;
	struct task *task = monitor->task;

	if (task->is_broken)
		return fail_with(EIO);
	for (uint64_t i = 0; i < monitor->nr_events; i++) {
		uint64_t running = task->time_running, waited = task->time_waited;

		values[i] = (struct pmuctl_value){
			.count = (i + 1) * 64 * task->turns_counted,
			.time_enabled = running + waited,
			.time_running = running,
			.state = waited ? PMUCTL_STATE_SCALED : PMUCTL_STATE_EXACT,
		};
	}
	if (task->is_spoiled)
		values[0].state = PMUCTL_STATE_SPOILED;
	return 1;
}

static int configure(struct monitor *monitor, const struct pmuctl_config *config)
{
	if (config->flags & PMUCTL_CONFIG_CHECK)
		return 0;
	monitor->nr_events = config->nr_events;
	nr_claims += !nr_monitors++;
	return 0;
}

int ioctl(int fd, unsigned long command, ...)
{
	va_list arguments;
	void *argument;

	va_start(arguments, command);
	argument = va_arg(arguments, void *);
	va_end(arguments);

	switch (command) {
	case PMUCTL_IOC_INFO:
		*(struct pmuctl_info *)argument = (struct pmuctl_info){
			.abi_version = PMUCTL_ABI_VERSION,
			.magic = PMUCTL_MAGIC,
			.rights = PMUCTL_RIGHT_KERNEL | PMUCTL_RIGHT_ANY_TASK,
			.nr_cpus = 1,
			.max_events = 64,
		};
		return 0;
	case PMUCTL_IOC_CONFIGURE:
		return configure(&monitors[fd], argument);
	case PMUCTL_IOC_DIRECT:
		((struct pmuctl_direct_request *)argument)->refusal =
			(struct pmuctl_refusal){ PMUCTL_REASON_DIRECT_DENIED, PMUCTL_NO_INDEX };
		return fail_with(EACCES);
	case PMUCTL_IOC_ATTACH:
		monitors[fd].task = &self;
		return 0;
	case PMUCTL_IOC_START:
		return 0;
	case PMUCTL_IOC_READ:
		return read_values(&monitors[fd], argument);
	default:
		return fail_with(ENOENT);
	}
}
