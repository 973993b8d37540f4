// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands between pmuctl and the kernel, once a test has loaded pmuctl with its
 * imports pointed here. It makes chosen calls fail, and counts what is held.
 */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "fault.h"

static const char *const resource_names[NR_RESOURCES] = {
	[HEAP]		= "heap",
	[PERCPU]	= "percpu",
	[CPUMASKS]	= "cpumasks",
	[PAGES]		= "pages",
	[MAPPINGS]	= "mappings",
	[WORKQUEUES]	= "workqueues",
	[FILES]		= "files",
	[MODULES]	= "modules",
	[REGISTRATIONS]	= "registrations",
	[HOOKS]		= "hooks",
	[PERF_EVENTS]	= "perf_events",
	[RESERVATIONS]	= "reservations",
	[INTERRUPTS]	= "interrupts",
};

static atomic_t held[NR_RESOURCES];

struct plan {
	unsigned int nr_to_pass, nr_to_fail;
	int error;
};

static DEFINE_RAW_SPINLOCK(plan_lock);
static struct plan plan;
static const char *last_failed = "";

static bool gives_errno(const struct fault_call *call)
{
	return call->sign == BY_ERRNO || call->sign == BY_ERR_PTR;
}

/* Returns the errno with which the call is to fail, or 0. */
static int follow_plan(const struct fault_call *call)
{
	guard(raw_spinlock_irqsave)(&plan_lock);
	if (!plan.nr_to_fail || (plan.error != ENOMEM && !gives_errno(call)))
		return 0;
	if (plan.nr_to_pass) {
		plan.nr_to_pass--;
		return 0;
	}
	plan.nr_to_fail--;
	WRITE_ONCE(last_failed, call->name);
	return plan.error;
}

static bool is_object(long word)
{
	return !ZERO_OR_NULL_PTR(word) && !IS_ERR_VALUE(word);
}

/* The rest of the register is undefined if the result is narrower. */
static bool has_succeeded(const struct fault_call *call, long result)
{
	if (call->sign == BY_FALSE)
		return (u8)result;
	return call->sign == BY_ERRNO ? (int)result >= 0 : is_object(result);
}

static long pass_on(const struct fault_call *call, const long *words)
{
	return call->real(words[0], words[1], words[2], words[3], words[4], words[5]);
}

long fault_take(const struct fault_call *call, const long *words)
{
	int error = follow_plan(call);
	long result;

	if (error)
		return gives_errno(call) ? -error : 0;
	result = pass_on(call, words);
	if (has_succeeded(call, result))
		atomic_inc(&held[call->resource]);
	return result;
}

long fault_release(const struct fault_call *call, const long *words)
{
	long result = pass_on(call, words);

	atomic_dec(&held[call->resource]);
	return result;
}

long fault_free(const struct fault_call *call, const long *words)
{
	return is_object(words[0]) ? fault_release(call, words) : pass_on(call, words);
}

/* "PASS FAIL ERRNO". Unless that is ENOMEM, only calls that can give an errno take part. */
static int set_plan(const char *text, const struct kernel_param *param)
{
	struct plan new;

	if (sscanf(text, "%u %u %d", &new.nr_to_pass, &new.nr_to_fail, &new.error) != 3)
		return -EINVAL;
	guard(raw_spinlock_irqsave)(&plan_lock);
	plan = new;
	if (plan.nr_to_fail)
		WRITE_ONCE(last_failed, "");
	return 0;
}

static const struct kernel_param_ops plan_ops = { .set = set_plan };
module_param_cb(plan, &plan_ops, NULL, 0200);

static int show_failed(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", READ_ONCE(last_failed));
}

static const struct kernel_param_ops failed_ops = { .get = show_failed };
module_param_cb(failed, &failed_ops, NULL, 0400);

static int show_held(char *buffer, const struct kernel_param *param)
{
	int length = 0;

	for (int i = UNCOUNTED + 1; i < NR_RESOURCES; i++) {
		int nr = atomic_read(&held[i]);

		if (nr)
			length += sysfs_emit_at(buffer, length, "%s=%d ", resource_names[i], nr);
	}
	return length;
}

static const struct kernel_param_ops held_ops = { .get = show_held };
module_param_cb(held, &held_ops, NULL, 0400);

MODULE_DESCRIPTION("Makes the kernel's functions fail for pmuctl's tests");
MODULE_LICENSE("GPL");
