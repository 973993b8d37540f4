// SPDX-License-Identifier: GPL-2.0-only
/* Lets tests see the PMU's registers, and lose them as deep idle does. */
#include <linux/cpu_pm.h>
#include <linux/module.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/sysfs.h>

#define NR_COUNTERS 6

static unsigned int nr_power_cycles;

static int show_registers(char *buffer, const struct kernel_param *param)
{
	int length;

	guard(irqsave)();
	length = sysfs_emit(buffer, "%llx %llx %llx %llx %llx %llx", read_pmcr(),
			    read_sysreg(pmcntenset_el0), read_sysreg(pmintenset_el1),
			    read_pmovsclr(), read_pmccfiltr(), read_pmccntr());
	for (int i = 0; i < NR_COUNTERS; i++)
		length += sysfs_emit_at(buffer, length, " %lx %lx", read_pmevtypern(i),
					read_pmevcntrn(i));
	return length;
}

static const struct kernel_param_ops registers_ops = { .get = show_registers };
module_param_cb(registers, &registers_ops, NULL, 0400);

static int cycle_power(const char *text, const struct kernel_param *param)
{
	guard(irqsave)();
	if (cpu_pm_enter())
		return -EIO;

	write_pmcr(0);
	write_pmintenclr(U32_MAX);
	write_pmcntenclr(U32_MAX);
	for (int i = 0; i < NR_COUNTERS; i++) {
		write_pmevtypern(i, 0);
		write_pmevcntrn(i, 0xdead);
	}
	nr_power_cycles++;
	return cpu_pm_exit();
}

static const struct kernel_param_ops power_ops = { .set = cycle_power, .get = param_get_uint };
module_param_cb(power_cycles, &power_ops, &nr_power_cycles, 0600);

MODULE_DESCRIPTION("Shows and spoils the PMU's registers for pmuctl's tests");
MODULE_LICENSE("GPL");
