// SPDX-License-Identifier: GPL-2.0-only
/* Spins for as many turns as are written to its parameter, so that a module is sampled. */
#include <linux/module.h>

static noinline int busy_spin(const char *text, const struct kernel_param *parameter)
{
	unsigned long turns;
	int err = kstrtoul(text, 10, &turns);

	while (!err && turns--)
		asm volatile("nop");
	return err;
}

static const struct kernel_param_ops busy_ops = { .set = busy_spin };
module_param_cb(turns, &busy_ops, NULL, 0200);

MODULE_DESCRIPTION("Busy work for the tests of pmuctl");
MODULE_LICENSE("GPL");
