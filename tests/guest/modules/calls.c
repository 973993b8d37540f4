// SPDX-License-Identifier: GPL-2.0-only
/* A known call path in the kernel: write a number of turns to calls, and read its addresses. */
#include <linux/moduleparam.h>
#include <linux/sysfs.h>

static unsigned long loop[2], returns[3];

static noinline void mark(unsigned long *place)
{
	WRITE_ONCE(*place, _RET_IP_);
}

/* Between the marks, it has its frame. */
static noinline void inner(unsigned int turns)
{
	mark(&loop[0]);
	while (turns--)
		asm volatile(".rept 30; nop; .endr");
	mark(&loop[1]);
	WRITE_ONCE(returns[0], _RET_IP_);
}

static noinline void middle(unsigned int turns)
{
	inner(turns);
	WRITE_ONCE(returns[1], _RET_IP_);
}

static int outer(const char *text, const struct kernel_param *param)
{
	unsigned int turns;
	int err = kstrtouint(text, 0, &turns);

	if (!err)
		middle(turns);
	WRITE_ONCE(returns[2], _RET_IP_);
	return err;
}

static int show_addresses(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%lx %lx %lx %lx %lx\n", loop[0], loop[1], returns[0], returns[1],
			  returns[2]);
}

static const struct kernel_param_ops calls_ops = { .set = outer, .get = show_addresses };
module_param_cb(calls, &calls_ops, NULL, 0600);
