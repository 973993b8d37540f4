// SPDX-License-Identifier: GPL-2.0-only
#include <linux/stacktrace.h>
#include <uapi/linux/perf_event.h>

#include <asm/perf_regs.h>
#include <asm/pointer_auth.h>

#include "arch/stack.h"
#include "compat/arm64.h"
#include "sample/frames.h"

/* Without the ASID above it, and the bit for sharing below. */
#define TTBR_TABLE		GENMASK_ULL(47, 1)
#define MOST_HANDLER_FRAMES	64
#define AARCH32_PC		15
/* What an AArch32 function may push before its frame: four arguments. */
#define MOST_SPILLED		16

const u64 pmuctl_arch_registers = GENMASK_ULL(PERF_REG_ARM64_PC, PERF_REG_ARM64_X0);

/* The entry code masks pseudo-NMIs too. */
bool pmuctl_arch_user_is_saved(struct pt_regs *regs)
{
	return true;
}

/* Where PAN is emulated, each access loads the current task's table. */
bool pmuctl_arch_mm_is_loaded(struct mm_struct *mm)
{
	return system_uses_ttbr0_pan() ||
	       (read_sysreg(ttbr0_el1) & TTBR_TABLE) == phys_to_ttbr(virt_to_phys(mm->pgd));
}

/*
 * The kernel's unwinder knows its stacks and its tracers' trampolines, but a
 * module can only start it from here. So count the frames up to the interrupt's,
 * and have it skip those.
 */
noinline u64 *pmuctl_arch_put_kernel_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	void *const *record = __builtin_frame_address(0);
	/* The trace begins with this function, and then has an address for each record. */
	unsigned int skip = 2, nr;

	for (; record != (void *)&regs->stackframe; record = *record) {
		if (!record || ++skip > MOST_HANDLER_FRAMES)
			return at;
	}

	/*
	 * Code in assembly may have lent the frame pointer to something else. The
	 * ring's reader can change these words, but that only moves the cut.
	 */
	for (nr = stack_trace_save((unsigned long *)at, end - at, skip); nr; nr--, at++) {
		if (*at < PAGE_OFFSET || *at >= PERF_CONTEXT_MAX)
			break;
	}
	return at;
}

static __always_inline bool read_frame(unsigned long fp, struct pmuctl_frame *frame)
{
	unsigned long next, lr;

	if (!pmuctl_read_user_pair(u64, fp, next, lr))
		return false;
	frame->next = untagged_addr(next);
	frame->return_address = ptrauth_strip_user_insn_pac(lr);
	return true;
}

/*
 * Only APCS frames can be told from other words on the stack: fp points just
 * past the caller's fp, the sp at the call, and lr.
 */
static __always_inline bool read_aarch32_frame(unsigned long fp, struct pmuctl_frame *frame)
{
	unsigned long sp;

	return pmuctl_read_user_pair(u32, fp - 12, frame->next, sp) &&
	       sp - (fp + 4) <= MOST_SPILLED &&
	       pmuctl_read_user_pair(u32, fp - 8, sp, frame->return_address);
}

u64 *pmuctl_arch_put_user_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	if (unlikely(compat_user_mode(regs)))
		return pmuctl_frames_walk(at, end, (u32)regs->compat_fp, (u32)regs->compat_sp,
					  read_aarch32_frame);
	return pmuctl_frames_walk(at, end, untagged_addr(regs->regs[29]), untagged_addr(regs->sp),
				  read_frame);
}

/* As perf has them: under the numbers of 32-bit Arm, and sp, lr and pc under ours too. */
static u32 aarch32_register(struct pt_regs *regs, unsigned int number)
{
	switch (number) {
	case PERF_REG_ARM64_LR:
		return regs->compat_lr;
	case PERF_REG_ARM64_SP:
		return regs->compat_sp;
	case PERF_REG_ARM64_PC:
	case AARCH32_PC:
		return regs->pc;
	default:
		return number < AARCH32_PC ? regs->regs[number] : 0;
	}
}

static u64 aarch64_register(struct pt_regs *regs, unsigned int number)
{
	if (number < PERF_REG_ARM64_SP)
		return regs->regs[number];
	return number == PERF_REG_ARM64_SP ? regs->sp : regs->pc;
}

u64 *pmuctl_arch_put_registers(u64 *at, struct pt_regs *regs, u64 mask)
{
	bool is_aarch32 = compat_user_mode(regs);

	*at++ = is_aarch32 ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64;
	for (; mask; mask &= mask - 1)
		*at++ = is_aarch32 ? aarch32_register(regs, __ffs64(mask)) :
				     aarch64_register(regs, __ffs64(mask));
	return at;
}
