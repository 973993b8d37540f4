// SPDX-License-Identifier: GPL-2.0-only
/* /dev/pmuctl: turns system calls into calls on a monitor. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "abi/copy.h"
#include "abi/device.h"
#include "abi/query.h"
#include "abi/refusal.h"
#include "count/control.h"
#include "count/read.h"
#include "sample/buffers.h"
#include "task/attach.h"
#include "task/direct.h"

/* A refusal goes back even on success, so that a stale one is never read. */
static int reply(struct pmuctl_refusal __user *to,
		 const struct pmuctl_refusal *refusal, int result)
{
	return copy_to_user(to, refusal, sizeof(*to)) ? -EFAULT : result;
}

static noinline_for_stack int ioctl_configure(struct pmuctl_monitor *monitor,
					      struct pmuctl_config __user *argument)
{
	struct pmuctl_config config;
	int err;

	err = pmuctl_copy_argument(&config, watermark, argument);
	if (err)
		return err;
	pmuctl_refusal_clear(&config.refusal);
	err = pmuctl_monitor_configure(monitor, &config);
	if (config.refusal.reason == PMUCTL_REASON_PERF_BUSY)
		config.refusal.detail = pmuctl_access_show_pid(&monitor->opener,
							       config.refusal.detail);
	return reply(&argument->refusal, &config.refusal, err);
}

static int ioctl_attach(struct pmuctl_monitor *monitor,
			struct pmuctl_attach __user *argument)
{
	struct pmuctl_attach attach;
	int err;

	err = pmuctl_copy_argument(&attach, task_size, argument);
	if (err)
		return err;
	pmuctl_refusal_clear(&attach.refusal);
	err = pmuctl_attach_tasks(monitor, &attach);
	return reply(&argument->refusal, &attach.refusal, err);
}

static int ioctl_direct(struct pmuctl_monitor *monitor,
			struct pmuctl_direct_request __user *argument)
{
	struct pmuctl_direct_request request;
	int err;

	err = pmuctl_copy_argument(&request, length, argument);
	if (err)
		return err;
	pmuctl_refusal_clear(&request.refusal);
	err = pmuctl_direct_attach(monitor, &request);
	return pmuctl_copy_reply(argument, &request, sizeof(request)) ?: err;
}

static const struct cpumask *select_cpus(struct pmuctl_monitor *monitor, u64 address, u32 size)
{
	if (likely(!address && !size))
		return monitor->request.cpus;
	return pmuctl_copy_selection(monitor->selected, address, size, monitor->request.cpus);
}

static int ioctl_read(struct pmuctl_monitor *monitor, unsigned int command,
		      const struct pmuctl_read __user *argument)
{
	const struct cpumask *cpus;
	struct pmuctl_read request;
	int err;

	if (!monitor->configured)
		return -ENODATA;
	err = pmuctl_copy_argument(&request, value_size, argument);
	if (err)
		return err;
	cpus = select_cpus(monitor, request.cpus, request.cpus_size);
	if (IS_ERR(cpus))
		return PTR_ERR(cpus);
	if (request.flags & ~PMUCTL_READ_SNAPSHOT)
		return -EINVAL;
	if (command == PMUCTL_IOC_READ_LEDGER)
		return pmuctl_read_ledgers(monitor, &request, cpus);
	if (command == PMUCTL_IOC_READ_TASKS)
		return pmuctl_read_tasks(monitor, &request);
	return pmuctl_read_values(monitor, &request, cpus);
}

static __always_inline int
ioctl_control(struct pmuctl_monitor *monitor,
	      void (*act)(struct pmuctl_monitor *monitor, const struct cpumask *cpus),
	      const struct pmuctl_selection __user *argument)
{
	struct pmuctl_selection selection = {};
	const struct cpumask *cpus;
	int err = 0;

	if (!monitor->configured)
		return -ENODATA;
	if (argument)
		err = pmuctl_copy_argument(&selection, cpus, argument);
	if (!err && act == pmuctl_control_reset)
		err = pmuctl_control_check_reset(monitor, !selection.cpus);
	if (err)
		return err;
	cpus = select_cpus(monitor, selection.cpus, selection.cpus_size);
	if (IS_ERR(cpus))
		return PTR_ERR(cpus);
	act(monitor, cpus);
	return 0;
}

static int dispatch(struct pmuctl_monitor *monitor, unsigned int command,
		    unsigned long argument)
{
	void __user *pointer = (void __user *)argument;

	switch (command) {
	case PMUCTL_IOC_INFO:
		return pmuctl_query_info(&monitor->opener, pointer);
	case PMUCTL_IOC_PMU_INFO:
		return pmuctl_query_pmu(&monitor->opener, pointer);
	case PMUCTL_IOC_EVENT_INFO:
		return pmuctl_query_event(pointer);
	case PMUCTL_IOC_CONFIGURE:
		return ioctl_configure(monitor, pointer);
	case PMUCTL_IOC_ATTACH:
		return ioctl_attach(monitor, pointer);
	case PMUCTL_IOC_DIRECT:
		return ioctl_direct(monitor, pointer);
	case PMUCTL_IOC_START:
		return ioctl_control(monitor, pmuctl_control_start, pointer);
	case PMUCTL_IOC_STOP:
		return ioctl_control(monitor, pmuctl_control_stop, pointer);
	case PMUCTL_IOC_RESET:
		return ioctl_control(monitor, pmuctl_control_reset, pointer);
	case PMUCTL_IOC_SNAPSHOT:
		return ioctl_control(monitor, pmuctl_control_snapshot, pointer);
	case PMUCTL_IOC_READ:
	case PMUCTL_IOC_READ_LEDGER:
	case PMUCTL_IOC_READ_TASKS:
		return ioctl_read(monitor, command, pointer);
	default:
		return -ENOTTY;
	}
}

static long device_ioctl(struct file *file, unsigned int command,
			 unsigned long argument)
{
	struct pmuctl_monitor *monitor = file->private_data;
	int result;

	if (mutex_lock_killable(&monitor->lock))
		return -EINTR;
	result = dispatch(monitor, command, argument);
	mutex_unlock(&monitor->lock);
	return result;
}

/* Takes no lock: ioctls fault under the monitor's, and we hold mmap_lock. */
static int device_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct pmuctl_monitor *monitor = file->private_data;

	if (!pmuctl_monitor_is_configured(monitor))
		return -ENODATA;
	if (vma->vm_pgoff == PMUCTL_DIRECT_OFFSET)
		return pmuctl_direct_map(monitor, vma);
	return pmuctl_buffers_map(monitor, vma);
}

static __poll_t device_poll(struct file *file, poll_table *table)
{
	struct pmuctl_monitor *monitor = file->private_data;
	__poll_t ready = 0;

	poll_wait(file, &monitor->readers, table);
	if (!pmuctl_monitor_is_configured(monitor))
		return 0;
	if (pmuctl_buffers_poll(monitor))
		ready |= EPOLLIN | EPOLLRDNORM;
	if (pmuctl_members_all_gone(&monitor->members))
		ready |= EPOLLHUP;
	return ready;
}

static int device_open(struct inode *inode, struct file *file)
{
	file->private_data = pmuctl_monitor_open(file);
	return file->private_data ? nonseekable_open(inode, file) : -ENOMEM;
}

static int device_release(struct inode *inode, struct file *file)
{
	pmuctl_monitor_close(file->private_data);
	return 0;
}

static const struct file_operations device_operations = {
	.owner		= THIS_MODULE,
	.open		= device_open,
	.release	= device_release,
	.unlocked_ioctl	= device_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
	.mmap		= device_mmap,
	.poll		= device_poll,
};

static struct miscdevice device = {
	.minor	= MISC_DYNAMIC_MINOR,
	.name	= "pmuctl",
	.fops	= &device_operations,
	.mode	= 0660,
};

int pmuctl_device_init(void)
{
	return misc_register(&device);
}

void pmuctl_device_exit(void)
{
	misc_deregister(&device);
}
