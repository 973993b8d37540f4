// SPDX-License-Identifier: GPL-2.0-only
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include "rig.h"

#define MOST_EVENTS	128

/* The test's user memory. */
struct arguments {
	struct pmuctl_config config;
	struct pmuctl_attach attach;
	struct pmuctl_read read;
	struct pmuctl_task task;
	struct pmuctl_event events[MOST_EVENTS];
	struct pmuctl_value values[MOST_EVENTS];
	u8 cpus;
};

static struct arguments __user *arguments_of(struct kunit *test)
{
	return (struct arguments __user *)test->priv;
}

static u64 put(struct kunit *test, void __user *to, const void *from, size_t size)
{
	KUNIT_ASSERT_EQ(test, copy_to_user(to, from, size), 0);
	return (uintptr_t)to;
}

#define PUT(field) put(test, &arguments_of(test)[0].field, &(field), sizeof(field))

static long call(struct file *monitor, unsigned int command, u64 argument)
{
	return monitor->f_op->unlocked_ioctl(monitor, command, argument);
}

void rig_move_to(struct kunit *test, unsigned int cpu)
{
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(cpu)), 0);
}

int rig_init(struct kunit *test)
{
	test->priv = (void *)kunit_vm_mmap(test, NULL, 0, sizeof(struct arguments),
					   PROT_READ | PROT_WRITE, MAP_ANONYMOUS | MAP_PRIVATE, 0);
	rig_move_to(test, 0);
	return IS_ERR_OR_NULL(test->priv) ? -ENOMEM : 0;
}

KUNIT_DEFINE_ACTION_WRAPPER(close_now, __fput_sync, struct file *);

void rig_close(struct kunit *test, struct file *monitor)
{
	kunit_release_action(test, close_now, monitor);
}

static void attach_self(struct kunit *test, struct file *monitor)
{
	struct pmuctl_task task = {};
	struct pmuctl_attach attach = { sizeof(attach), .tasks = PUT(task), 1, sizeof(task) };

	KUNIT_ASSERT_EQ(test, call(monitor, PMUCTL_IOC_ATTACH, PUT(attach)), 0);
}

struct pmuctl_refusal rig_try(struct kunit *test, struct rig_request request, struct file **monitor)
{
	struct arguments __user *arguments = arguments_of(test);
	u8 cpus = request.cpus ?: BIT(0);
	struct pmuctl_config config = {
		.size = sizeof(config),
		.events = put(test, arguments->events, request.events,
			      request.nr_events * sizeof(*request.events)),
		.nr_events = request.nr_events,
		.event_size = sizeof(*request.events),
		.cpus = PUT(cpus),
		.cpus_size = sizeof(cpus),
		.target = request.for_task ? PMUCTL_TARGET_TASKS : PMUCTL_TARGET_CPUS,
		.rotation_us = request.rotation_us ?: RIG_NO_ROTATION,
	};
	long err;

	*monitor = filp_open(PMUCTL_DEVICE, O_RDWR, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, *monitor);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, close_now, *monitor), 0);

	err = call(*monitor, PMUCTL_IOC_CONFIGURE, PUT(config));
	KUNIT_ASSERT_EQ(test, copy_from_user(&config, &arguments->config, sizeof(config)), 0);
	KUNIT_ASSERT_EQ(test, !err, !config.refusal.reason);
	if (!err && request.for_task)
		attach_self(test, *monitor);
	return config.refusal;
}

struct file *rig_watch(struct kunit *test, struct rig_request request)
{
	struct file *monitor;

	KUNIT_ASSERT_EQ(test, rig_try(test, request, &monitor).reason, PMUCTL_REASON_NONE);
	rig_start(test, monitor);
	return monitor;
}

void rig_start(struct kunit *test, struct file *monitor)
{
	KUNIT_ASSERT_EQ(test, call(monitor, PMUCTL_IOC_START, 0), 0);
}

void rig_stop(struct kunit *test, struct file *monitor)
{
	KUNIT_ASSERT_EQ(test, call(monitor, PMUCTL_IOC_STOP, 0), 0);
}

struct pmuctl_value rig_value(struct kunit *test, struct file *monitor, u32 index)
{
	struct pmuctl_value __user *values = arguments_of(test)->values;
	struct pmuctl_read read = {
		sizeof(read), PMUCTL_ROWS_TOTAL, (uintptr_t)values, MOST_EVENTS, sizeof(*values)
	};
	struct pmuctl_value value;

	KUNIT_ASSERT_EQ(test, call(monitor, PMUCTL_IOC_READ, PUT(read)), 1);
	KUNIT_ASSERT_EQ(test, copy_from_user(&value, &values[index], sizeof(value)), 0);
	return value;
}
