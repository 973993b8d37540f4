// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu_pm.h>
#include <linux/interrupt.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/sysfs.h>

#include "compat/arm64.h"
#include "poke.h"

#define NR_COUNTERS 6

static unsigned int nr_power_cycles;

int poke_show_registers(char *buffer)
{
	int length;

	length = sysfs_emit(buffer, "%llx %llx %llx %llx %llx %llx", read_pmcr(),
			    read_sysreg(pmcntenset_el0), read_sysreg(pmintenset_el1),
			    read_pmovsclr(), read_pmccfiltr(), read_pmccntr());
	for (int i = 0; i < NR_COUNTERS; i++)
		length += sysfs_emit_at(buffer, length, " %lx %lx", read_pmevtypern(i),
					read_pmevcntrn(i));
	return length;
}

bool poke_any_counter_runs(void)
{
	return read_pmcr() & ARMV8_PMU_PMCR_E && read_sysreg(pmcntenset_el0);
}

/* Loses the registers, as deep idle does. */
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

static int clear_register(const char *text, const struct kernel_param *param)
{
	if (sysfs_streq(text, "control"))
		write_pmcr(0);
	else if (sysfs_streq(text, "types"))
		write_pmevtypern(NR_COUNTERS - 1, 0);
	else
		write_pmcntenclr(U32_MAX);
	return 0;
}

static const struct kernel_param_ops clear_ops = { .set = clear_register };
module_param_cb(clear, &clear_ops, NULL, 0200);

/* QEMU wires the PMU to a PPI. This stands in for a wire to an SPI. */
static int raise_interrupt(const char *text, const struct kernel_param *param)
{
	unsigned int irq;

	return kstrtouint(text, 0, &irq) ?: irq_set_irqchip_state(irq, IRQCHIP_STATE_PENDING, true);
}

static const struct kernel_param_ops raise_ops = { .set = raise_interrupt };
module_param_cb(raise, &raise_ops, NULL, 0200);

static int show_level(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%llu\n", read_sysreg(CurrentEL) >> 2);
}

static const struct kernel_param_ops level_ops = { .get = show_level };
module_param_cb(exception_level, &level_ops, NULL, 0400);

/* Counters that never start, as under some hypervisors. */
static unsigned int dead_counters;
static struct kprobe start_probe;

static int on_start(struct kprobe *probe, struct pt_regs *regs)
{
	regs->regs[1] &= ~(u64)dead_counters;
	return 0;
}

static void remove_probe(void)
{
	if (dead_counters)
		unregister_kprobe(&start_probe);
}
module_exit(remove_probe);

static int set_dead(const char *text, const struct kernel_param *param)
{
	int err;

	remove_probe();
	err = kstrtouint(text, 0, &dead_counters);
	if (err || !dead_counters)
		return err;
	start_probe = (struct kprobe){
		.symbol_name = "pmuctl_pmuv3_start",
		.pre_handler = on_start,
	};
	return register_kprobe(&start_probe);
}

static const struct kernel_param_ops dead_ops = { .set = set_dead };
module_param_cb(dead, &dead_ops, NULL, 0200);
