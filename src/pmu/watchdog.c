// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns the NMI watchdog off while we hold its counters. Its sysctl is the only
 * handle that the kernel offers. A process could write that itself, but it may
 * be killed, and need not be the last user of the PMU; so we keep the file.
 */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/magic.h>

#include "pmu/registry.h"
#include "pmu/watchdog.h"

#define SYSCTL_NAME	"nmi_watchdog"

/* Open while the watchdog is parked. */
static struct file *parked;

static struct file *open_sysctl(void)
{
	struct file *file = filp_open("/proc/sys/kernel/" SYSCTL_NAME, O_WRONLY | O_NONBLOCK, 0);

	/* Something else may be mounted there. */
	if (IS_ERR(file) || (file_inode(file)->i_sb->s_magic == PROC_SUPER_MAGIC &&
			     !strcmp(file->f_path.dentry->d_name.name, SYSCTL_NAME)))
		return file;
	fput(file);
	return ERR_PTR(-ENOENT);
}

/* A sysctl checks the writer's rights at each write. */
static int write_sysctl(struct file *file, char digit)
{
	const struct cred *caller = override_creds(file->f_cred);
	loff_t position = 0;
	ssize_t written = kernel_write(file, &digit, 1, &position);

	revert_creds(caller);
	return min(written, 0);
}

int pmuctl_watchdog_park(void)
{
	struct file *file;
	int err;

	lockdep_assert_held(&pmuctl_registry_lock);

	/* Someone has turned it on again, and it got a kind of core that we had left. */
	if (parked)
		return -EALREADY;
	/* Nobody else may stall us, under this lock, in a path of their making. */
	if (!perfmon_capable())
		return -EACCES;

	file = open_sysctl();
	if (IS_ERR(file))
		return PTR_ERR(file);
	err = write_sysctl(file, '0');
	if (err)
		fput(file);
	else
		WRITE_ONCE(parked, file);
	return err;
}

void pmuctl_watchdog_unpark(void)
{
	int err;

	lockdep_assert_held(&pmuctl_registry_lock);

	if (!parked)
		return;
	/* If it was turned on meanwhile, it got no counter, and only a change restarts it. */
	err = write_sysctl(parked, '0') ?: write_sysctl(parked, '1');
	if (err)
		pr_err("cannot restart the NMI watchdog: %pe; run: sysctl kernel.%s=1\n",
		       ERR_PTR(err), SYSCTL_NAME);
	fput(parked);
	WRITE_ONCE(parked, NULL);
}

bool pmuctl_watchdog_is_parked(void)
{
	return READ_ONCE(parked);
}
