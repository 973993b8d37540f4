// SPDX-License-Identifier: GPL-2.0-only
/*
 * The least that an operation can cost: the way into the kernel, the accesses to
 * registers, and no bookkeeping. It asks nobody for the PMU, so it is for guests only.
 */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>

#include "registers.h"

#define NR_TASKS	2
#define RING_SIZE	64

struct sample {
	u64 ip;
	u32 pid, tid;
	u64 time;
	u64 period;
};

static struct tracepoint *switches;
static void *probe;
static DEFINE_MUTEX(lock);
static unsigned int nr_followed;
static struct task_struct *followed[NR_TASKS];
static u64 last_counts[FLOOR_NR_COUNTERS];
static struct sample ring[RING_SIZE];
static unsigned long nr_samples;

void floor_write_sample(struct pt_regs *regs, u64 period)
{
	ring[nr_samples++ % RING_SIZE] = (struct sample){
		instruction_pointer(regs), current->tgid, current->pid, ktime_get_mono_fast_ns(),
		period
	};
	/* Or the compiler would see that nobody reads it. */
	barrier_data(ring);
}

static bool is_followed(const struct task_struct *task)
{
	return task == followed[0] || task == followed[1];
}

static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	if (is_followed(prev) || is_followed(next))
		floor_read_counters(last_counts);
}

static void on_switch_do_nothing(void *unused, bool preempt, struct task_struct *prev,
				 struct task_struct *next, unsigned int prev_state)
{
}

/* The first one chooses the probe. */
static int follow(struct file *file, bool reads)
{
	int err = 0;

	guard(mutex)(&lock);
	if (nr_followed == NR_TASKS)
		return -EUSERS;
	if (!nr_followed) {
		probe = reads ? on_switch : on_switch_do_nothing;
		err = tracepoint_probe_register(switches, probe, NULL);
	}
	if (err)
		return err;
	followed[nr_followed++] = current;
	file->private_data = followed;
	return 0;
}

static void unfollow(void)
{
	guard(mutex)(&lock);
	followed[--nr_followed] = NULL;
	if (!nr_followed)
		tracepoint_probe_unregister(switches, probe, NULL);
}

static long floor_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	u64 counts[FLOOR_NR_COUNTERS];

	switch (command) {
	case FLOOR_FOLLOW:
		return follow(file, argument);
	case FLOOR_SAMPLE:
		nr_samples = 0;
		file->private_data = ring;
		return floor_begin_sampling(argument);
	case FLOOR_ENABLE:
		floor_enable(argument);
		return 0;
	case FLOOR_READ:
		floor_read_counters(counts);
		return copy_to_user((void __user *)argument, counts, sizeof(counts)) ? -EFAULT : 0;
	case FLOOR_COUNT_SAMPLES:
		return nr_samples;
	default:
		return -ENOTTY;
	}
}

static int floor_release(struct inode *inode, struct file *file)
{
	floor_enable(false);
	if (file->private_data == followed)
		unfollow();
	else if (file->private_data == ring)
		floor_end_sampling();
	return 0;
}

static const struct file_operations operations = {
	.owner		= THIS_MODULE,
	.unlocked_ioctl	= floor_ioctl,
	.release	= floor_release,
};

static struct miscdevice device = { MISC_DYNAMIC_MINOR, "pmu_floor", &operations };

static void find_switches(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "sched_switch"))
		switches = tracepoint;
}

static int __init floor_init(void)
{
	for_each_kernel_tracepoint(find_switches, NULL);
	return switches ? misc_register(&device) : -ENOENT;
}
module_init(floor_init);

static void __exit floor_exit(void)
{
	misc_deregister(&device);
	tracepoint_synchronize_unregister();
}
module_exit(floor_exit);

MODULE_DESCRIPTION("The least that a PMU's operations can cost");
MODULE_LICENSE("GPL");
