// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/task_stack.h>
#include <uapi/linux/perf_event.h>

#include <asm/perf_regs.h>
#include <asm/unwind.h>

#include "arch/stack.h"
#include "arch/x86/stack.h"
#include "compat/x86.h"
#include "sample/frames.h"

/* From an entry point to the end of its way back. What follows is entry code too. */
#define MOST_SYSCALL_CODE	1024

static u64 syscall_entries[3] __read_mostly;

/* The kernel does not save the data segments. */
const u64 pmuctl_arch_registers = GENMASK_ULL(PERF_REG_X86_SS, PERF_REG_X86_AX) |
				  GENMASK_ULL(PERF_REG_X86_R15, PERF_REG_X86_R8);

void pmuctl_x86_stack_init(void)
{
	static const u32 msrs[] = { MSR_LSTAR, MSR_CSTAR, MSR_IA32_SYSENTER_EIP };

	for (unsigned int i = 0; i < ARRAY_SIZE(msrs); i++) {
		if (rdmsrq_safe(msrs[i], &syscall_entries[i]))
			syscall_entries[i] = 0;
	}
}

static bool is_syscall_code(unsigned long ip)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(syscall_entries); i++) {
		if (ip - syscall_entries[i] < MOST_SYSCALL_CODE)
			return true;
	}
	return false;
}

/*
 * An NMI can land in the entry code, where task_pt_regs() still has all or some
 * of the entry before. That code runs with interrupts off, outside any handler,
 * and on another stack or above the registers' place.
 */
bool pmuctl_arch_user_is_saved(struct pt_regs *regs)
{
	if (regs->flags & X86_EFLAGS_IF || hardirq_count() > HARDIRQ_OFFSET || in_serving_softirq())
		return true;
	/* There the stack pointer can be the user's guess at where the kernel's stack is. */
	if (is_syscall_code(regs->ip))
		return false;
	return regs->sp >= (unsigned long)task_stack_page(current) &&
	       regs->sp <= (unsigned long)task_pt_regs(current);
}

/* What nmi_uaccess_okay() stands for; that is not exported. */
bool pmuctl_arch_mm_is_loaded(struct mm_struct *mm)
{
	return read_cr3_pa() == __pa(mm->pgd);
}

u64 *pmuctl_arch_put_kernel_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	struct unwind_state state;

	if (IS_ENABLED(CONFIG_UNWINDER_GUESS))
		return at;

	for (unwind_start(&state, current, regs, NULL); at < end; unwind_next_frame(&state)) {
		unsigned long address = unwind_get_return_address(&state);

		if (!address)
			break;
		*at++ = address;
	}
	return at;
}

static __always_inline bool read_frame(unsigned long fp, struct pmuctl_frame *frame)
{
	return pmuctl_read_user_pair(u64, fp, frame->next, frame->return_address);
}

static __always_inline bool read_i386_frame(unsigned long fp, struct pmuctl_frame *frame)
{
	return pmuctl_read_user_pair(u32, fp, frame->next, frame->return_address);
}

u64 *pmuctl_arch_put_user_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	if (likely(user_64bit_mode(regs)))
		return pmuctl_frames_walk(at, end, regs->bp, regs->sp, read_frame);
	/* Other segments may begin anywhere. */
	if (regs->cs != __USER32_CS || regs->ss != __USER_DS)
		return at;
	return pmuctl_frames_walk(at, end, (u32)regs->bp, (u32)regs->sp, read_i386_frame);
}

u64 *pmuctl_arch_put_registers(u64 *at, struct pt_regs *regs, u64 mask)
{
	const u64 values[PERF_REG_X86_64_MAX] = {
		[PERF_REG_X86_AX] = regs->ax, regs->bx, regs->cx, regs->dx,
		[PERF_REG_X86_SI] = regs->si, regs->di, regs->bp, regs->sp,
		[PERF_REG_X86_IP] = regs->ip, regs->flags, regs->cs, regs->ss,
		[PERF_REG_X86_R8] = regs->r8, regs->r9, regs->r10, regs->r11,
		[PERF_REG_X86_R12] = regs->r12, regs->r13, regs->r14, regs->r15,
	};

	*at++ = user_64bit_mode(regs) ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32;
	for (; mask; mask &= mask - 1)
		*at++ = values[__ffs64(mask)];
	return at;
}
