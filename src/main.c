// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading. docs/architecture.md is the map of the module. */
#include <linux/module.h>

#include "abi/device.h"
#include "arch/arch.h"
#include "count/hotplug.h"
#include "count/monitor.h"
#include "pmu/perf.h"
#include "pmu/power.h"
#include "pmu/software.h"
#include "pmu/statistics.h"
#include "sample/sideband.h"
#include "sample/throttle.h"
#include "task/hooks.h"
#include "task/table.h"

static const struct {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ pmuctl_table_init, pmuctl_table_exit },
	{ pmuctl_throttle_init, pmuctl_throttle_exit },
	{ pmuctl_sideband_init, pmuctl_sideband_exit },
	{ pmuctl_monitors_init, pmuctl_monitors_exit },
	{ pmuctl_hooks_init, pmuctl_hooks_exit },
	{ pmuctl_perf_init, pmuctl_perf_exit },
	{ pmuctl_power_init, pmuctl_power_exit },
	{ pmuctl_statistics_init, pmuctl_statistics_exit },
	/* Before the hardware, whose counts then leave its bookkeeping out. */
	{ pmuctl_software_init, pmuctl_software_exit },
	{ pmuctl_arch_init, pmuctl_arch_exit },
	{ pmuctl_hotplug_init, pmuctl_hotplug_exit },
	{ pmuctl_device_init, pmuctl_device_exit },
};

static void exit_parts(unsigned int nr)
{
	while (nr--)
		parts[nr].exit();
}

static int __init pmuctl_init(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(parts); i++) {
		int err = parts[i].init();

		if (err) {
			pr_err("%ps failed: %pe\n", parts[i].init, ERR_PTR(err));
			exit_parts(i);
			return err;
		}
	}
	return 0;
}
module_init(pmuctl_init);

static void __exit pmuctl_exit(void)
{
	exit_parts(ARRAY_SIZE(parts));
}
module_exit(pmuctl_exit);

MODULE_DESCRIPTION("Performance counters and sampling behind /dev/pmuctl");
MODULE_LICENSE("GPL");
MODULE_VERSION(PMUCTL_VERSION);
