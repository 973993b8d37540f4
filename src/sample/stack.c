// SPDX-License-Identifier: GPL-2.0-only
/*
 * What cannot be shown to be this task's, at this moment, is left out. It all
 * goes straight to the ring, and every word that a record covers is written.
 */
#include <linux/sched/task_stack.h>
#include <uapi/linux/perf_event.h>

#include "arch/stack.h"
#include "sample/frames.h"
#include "sample/stack.h"

/* A task's user mode, as far as it is within reach. */
struct user_state {
	struct pt_regs *regs;		/* or NULL */
	bool has_memory;
};

static struct pt_regs *saved_user_regs(struct task_struct *task, const struct pmuctl_place *place)
{
	/* In an exec, they belong to a program that is gone. */
	if (task->flags & (PF_KTHREAD | PF_USER_WORKER) || task->in_execve)
		return NULL;
	/* A sample is only put off by a section, which is well inside the kernel. */
	if (task == current && place->regs && !pmuctl_arch_user_is_saved(place->regs))
		return NULL;
	return task_pt_regs(task);
}

static struct user_state user_state_of(struct task_struct *task, const struct pmuctl_place *place)
{
	struct user_state user = { place->regs, true };

	if (!user.regs || !user_mode(user.regs)) {
		user.regs = saved_user_regs(task, place);
		user.has_memory = task == current && task->mm && pmuctl_arch_mm_is_loaded(task->mm);
	}
	/* It has not been in user mode yet, or has jumped out of it and is about to fault. */
	if (!user.regs || !pmuctl_is_user_address(instruction_pointer(user.regs)))
		return (struct user_state){};
	return user;
}

u64 pmuctl_stack_user_ip(struct task_struct *task, const struct pmuctl_place *place)
{
	struct pt_regs *regs = user_state_of(task, place).regs;

	return regs ? instruction_pointer(regs) : 0;
}

static u64 *put_chain(u64 *at, const struct pmuctl_format *format, struct task_struct *task,
		      const struct pmuctl_place *place, struct user_state user)
{
	u64 *nr = at++, *end = at + format->chain_depth;

	/* Each marker moves the end on, as it does not count towards the depth. */
	if (!place->in_user) {
		*at++ = PERF_CONTEXT_KERNEL;
		*at++ = place->ip;
		if (at < ++end && place->regs && task == current)
			at = pmuctl_arch_put_kernel_callers(at, end, place->regs);
	}
	if (user.regs && format->has_user_chain && at < end) {
		*at++ = PERF_CONTEXT_USER;
		*at++ = instruction_pointer(user.regs);
		if (at < ++end && user.has_memory) {
			pagefault_disable();
			at = pmuctl_arch_put_user_callers(at, end, user.regs);
			pagefault_enable();
		}
	}
	*nr = at - nr - 1;
	return at;
}

/* By pages, since a copy that fails does not say exactly how far it came. */
static size_t copy_stack(void *to, unsigned long from, size_t size)
{
	size_t done = 0;

	while (done < size) {
		size_t step = min(size - done, PAGE_SIZE - offset_in_page(from + done));

		if (copy_from_user_nofault(to + done, (const void __user *)(from + done), step))
			break;
		done += step;
	}
	return round_down(done, sizeof(u64));
}

static noinline u64 *put_stack(u64 *at, const u64 *end, size_t size, struct user_state user)
{
	/* Its size stands before and after it. */
	size_t room = (end - at - 2) * sizeof(u64);

	size = user.has_memory ? copy_stack(at + 1, untagged_addr(user_stack_pointer(user.regs)),
					    min(size, room)) : 0;
	*at++ = size;
	at += size / sizeof(u64);
	if (size)
		*at++ = size;
	return at;
}

__flatten u64 *pmuctl_stack_put(u64 *at, const u64 *end, const struct pmuctl_format *format,
				struct task_struct *task, const struct pmuctl_place *place)
{
	struct user_state user = user_state_of(task, place);

	if (format->fields & PMUCTL_SAMPLE_CALLCHAIN)
		at = put_chain(at, format, task, place, user);
	if (format->fields & PMUCTL_SAMPLE_REGS_USER) {
		if (user.regs)
			at = pmuctl_arch_put_registers(at, user.regs, format->user_registers);
		else
			*at++ = PERF_SAMPLE_REGS_ABI_NONE;
	}
	if (format->fields & PMUCTL_SAMPLE_STACK_USER)
		at = put_stack(at, end, format->user_stack_size, user);
	return at;
}
