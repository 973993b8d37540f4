// SPDX-License-Identifier: GPL-2.0-only
/* Lets tests see and disturb the PMU of the CPU that they run on, through parameters. */
#include <linux/module.h>
#include <linux/sysfs.h>

#include "poke.h"

static int show_registers(char *buffer, const struct kernel_param *param)
{
	guard(irqsave)();
	return poke_show_registers(buffer);
}

static const struct kernel_param_ops registers_ops = { .get = show_registers };
module_param_cb(registers, &registers_ops, NULL, 0400);

static int show_counting(char *buffer, const struct kernel_param *param)
{
	guard(irqsave)();
	return sysfs_emit(buffer, "%d\n", poke_any_counter_runs());
}

static const struct kernel_param_ops counting_ops = { .get = show_counting };
module_param_cb(counting, &counting_ops, NULL, 0400);

static noinline void spin_with_interrupts_off(unsigned int turns)
{
	while (turns--)
		asm volatile(".rept 60; nop; .endr");
}

static int spin(const char *text, const struct kernel_param *param)
{
	unsigned int turns;
	int err = kstrtouint(text, 0, &turns);

	guard(irqsave)();
	if (!err)
		spin_with_interrupts_off(turns);
	return err;
}

static const struct kernel_param_ops spin_ops = { .set = spin };
module_param_cb(spin, &spin_ops, NULL, 0200);

MODULE_DESCRIPTION("Shows and spoils the PMU's registers for pmuctl's tests");
MODULE_LICENSE("GPL");
